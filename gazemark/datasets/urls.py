from rest_framework.routers import SimpleRouter

from gazemark.datasets.api.exports import ExportsViewSet
from gazemark.datasets.api.versions import VersionsViewSet

router = SimpleRouter()
router.register("datasets", VersionsViewSet)
router.register("exports", ExportsViewSet)

urlpatterns = router.urls
