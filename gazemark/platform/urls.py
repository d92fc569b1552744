from django.urls import path
from rest_framework.routers import SimpleRouter

from gazemark.platform.api import account
from gazemark.platform.api.job_feed import JobFeed
from gazemark.platform.api.jobs import JobsViewSet
from gazemark.platform.api.members import MembersViewSet
from gazemark.platform.api.projects import ProjectsViewSet
from gazemark.platform.api.tokens import TokensViewSet

projects = SimpleRouter()
projects.register("projects", ProjectsViewSet)
account_urlpatterns = [
    path("me/", account.me),
    path("sign-in/", account.sign_in),
    path("sign-out/", account.sign_out),
    *projects.urls,
]

router = SimpleRouter()
router.register("members", MembersViewSet)
router.register("tokens", TokensViewSet)
router.register("jobs", JobsViewSet)
urlpatterns = router.urls

websocket_urlpatterns = [path("ws/projects/<uuid:project_id>/jobs/", JobFeed.as_asgi())]
