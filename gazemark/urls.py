from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from gazemark.platform import pages
from gazemark.platform.api import errors
from gazemark.platform.urls import account_urlpatterns

PROJECT_APPS = [
    "platform",
    "studies",
    "gaze",
    "gaze.readers",
    "gaze.attention",
    "speech",
    "annotations",
    "datasets",
    "exchange",
    "room",
]

urlpatterns = [
    path("healthz", pages.health),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/docs/", SpectacularSwaggerSplitView.as_view(url_name="schema")),
    path("api/v1/", include(account_urlpatterns)),
    *(path("api/v1/projects/<uuid:project_id>/", include(f"gazemark.{app}.urls")) for app in PROJECT_APPS),
    re_path(r"^(?!api/|static/|ws/)", pages.front_end),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
