import os

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gazemark.settings")
http = get_asgi_application()

# These load models, so they wait until Django is set up.
from django.urls import re_path  # noqa: E402

from gazemark.platform import urls as platform  # noqa: E402
from gazemark.platform.sockets import UnknownSocket, with_session  # noqa: E402
from gazemark.room import urls as room  # noqa: E402

sockets = [*platform.websocket_urlpatterns, *room.websocket_urlpatterns, re_path("", UnknownSocket.as_asgi())]
application = ProtocolTypeRouter({"http": http, "websocket": with_session(URLRouter(sockets))})
