from django.urls import path
from rest_framework.routers import SimpleRouter

from gazemark.exchange.api.changes import ChangesViewSet
from gazemark.exchange.api.labels import LabelsViewSet
from gazemark.exchange.api.webhooks import WebhooksViewSet

router = SimpleRouter()
router.register("labels", LabelsViewSet, basename="label")
router.register("webhooks", WebhooksViewSet)

urlpatterns = [*router.urls, path("changes/", ChangesViewSet.as_view({"get": "follow"}))]
