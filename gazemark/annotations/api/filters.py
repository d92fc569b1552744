from django_filters import rest_framework as filters

from gazemark.annotations.models import Annotation


class LabelFilters(filters.FilterSet):
    reading = filters.UUIDFilter()
    series = filters.UUIDFilter()
    study = filters.UUIDFilter("series__study")
    patient = filters.CharFilter("series__study__patient__pseudonym", help_text="A pseudonym.")
    modality = filters.CharFilter("series__modality", "iexact")
    reader = filters.UUIDFilter("reading__reader")
    finding = filters.CharFilter(lookup_expr="iexact")
    origin = filters.ChoiceFilter(choices=Annotation.Origin.choices)
    min_confidence = filters.NumberFilter("confidence", "gte")
    max_confidence = filters.NumberFilter("confidence", "lte")


class AnnotationFilters(LabelFilters):
    id = filters.UUIDFilter()
    status = filters.ChoiceFilter(choices=Annotation.Status.choices)
    unplaced = filters.BooleanFilter("x", "isnull")
