from rest_framework.routers import SimpleRouter

from gazemark.gaze.attention.api import AttentionViewSet

router = SimpleRouter()
router.register("attention", AttentionViewSet, basename="attention")

urlpatterns = router.urls
