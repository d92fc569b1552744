from django.urls import path
from rest_framework.routers import SimpleRouter

from gazemark.annotations.api.annotations import AnnotationsViewSet
from gazemark.annotations.api.dashboard import DashboardViewSet
from gazemark.annotations.api.labelling import LabellingViewSet
from gazemark.annotations.api.queue import QueueViewSet

router = SimpleRouter()
router.register("annotations", AnnotationsViewSet)

urlpatterns = [
    *router.urls,
    path("dashboard/", DashboardViewSet.as_view({"get": "retrieve", "post": "refresh"})),
    path("queue/", QueueViewSet.as_view({"post": "take", "delete": "give_back"})),
    path("labelling/", LabellingViewSet.as_view({"get": "retrieve", "patch": "partial_update"})),
    path("readings/<uuid:reading_id>/process/", LabellingViewSet.as_view({"post": "process"})),
]
