from django.urls import path

from gazemark.speech.api.settings import SpeechSettingsViewSet
from gazemark.speech.api.transcripts import TranscriptViewSet

urlpatterns = [
    path("speech/", SpeechSettingsViewSet.as_view({"get": "retrieve", "put": "update"})),
    path("speech/choices/", SpeechSettingsViewSet.as_view({"get": "choices"})),
    path("speech/process/", SpeechSettingsViewSet.as_view({"post": "process"})),
    path("readings/<uuid:pk>/transcript/", TranscriptViewSet.as_view({"get": "retrieve"})),
    path("readings/<uuid:pk>/transcript/revisions/", TranscriptViewSet.as_view({"post": "correct"})),
]
