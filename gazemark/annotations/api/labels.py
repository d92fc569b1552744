from rest_framework import mixins

from gazemark.annotations.api import serializers
from gazemark.annotations.api.filters import LabelFilters
from gazemark.annotations.models import Annotation
from gazemark.platform.access import MEMBERS, READERS, REVIEWERS
from gazemark.platform.api.base import ProjectViewSet


class LabelsViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """The labels that a person has accepted, in the order of their last change."""

    queryset = Annotation.objects.accepted().select_related("series__study__patient", "outline").defer("words")
    serializer_class = serializers.LabelSerializer
    filterset_class = LabelFilters
    ordering = ("sequence",)
    roles = {"list": MEMBERS - READERS | REVIEWERS, "retrieve": MEMBERS - READERS | REVIEWERS}
