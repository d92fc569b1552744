from rest_framework.routers import SimpleRouter

from gazemark.studies.api import identified, studies, uploads

router = SimpleRouter()
router.register("studies", studies.StudiesViewSet)
router.register("series", studies.SeriesViewSet)
router.register("references", studies.ReferencesViewSet)
router.register("uploads", uploads.UploadsViewSet)
router.register("archives", identified.ArchivesViewSet, "archive")
router.register("lookup", identified.LookupViewSet, "lookup")

urlpatterns = router.urls
