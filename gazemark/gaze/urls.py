from rest_framework.routers import SimpleRouter

from gazemark.gaze.api.readings import ReadingsViewSet

router = SimpleRouter()
router.register("readings", ReadingsViewSet)
urlpatterns = router.urls
