from django.urls import path

from gazemark.gaze.readers.api import TrackerFileViewSet

urlpatterns = [path("tracker-files/preview/", TrackerFileViewSet.as_view({"post": "preview"}))]
