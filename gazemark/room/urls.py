from django.urls import path
from rest_framework.routers import SimpleRouter

from gazemark.room.api.preparation import CalibrationsViewSet, ConsentViewSet, PairingsViewSet
from gazemark.room.api.worklists import AssignmentsViewSet, WorklistsViewSet
from gazemark.room.sockets import BridgeSocket, PageSocket

router = SimpleRouter()
router.register("worklists", WorklistsViewSet)
router.register("assignments", AssignmentsViewSet)
router.register("calibrations", CalibrationsViewSet)
router.register("pairings", PairingsViewSet)

urlpatterns = [
    *router.urls,
    path("consent/", ConsentViewSet.as_view({"get": "retrieve", "post": "create", "delete": "destroy"})),
]
websocket_urlpatterns = [
    path("ws/projects/<uuid:project_id>/capture/", PageSocket.as_asgi()),
    path("ws/bridge/", BridgeSocket.as_asgi()),
]
