"""A label as programs get it, from pages, the feed and webhooks alike.

`LabelSerializer` says which fields there are. They are read as plain rows, because model instances and serializer
fields would take most of a page's time.
"""

from functools import cache
from typing import Any

from django.db.models import QuerySet

from gazemark.annotations.api.serializers import LabelSerializer, OutlineSerializer, ProvenanceSerializer
from gazemark.annotations.models import Annotation

Row = dict[str, Any]


@cache
def _columns() -> dict[str, str]:
    return {name: str(field.source).replace(".", "__") for name, field in LabelSerializer().fields.items()}


@cache
def _outline_columns() -> dict[str, str]:
    return {name: f"outline__{name}" for name in map(str, OutlineSerializer().fields)}


@cache
def _provenance_names() -> tuple[frozenset[str], Row]:
    """All that may leave, and those of them that are null when they are not known."""
    fields = ProvenanceSerializer().fields
    return frozenset(fields), {name: None for name, field in fields.items() if field.allow_null}


def plain_rows(annotations: QuerySet[Annotation]) -> Any:
    return annotations.values("sequence", *_columns().values(), *_outline_columns().values())


def label_from(row: Row) -> Row:
    label = {name: row[column] for name, column in _columns().items()}
    if label["outline"]:
        label["outline"] = {name: row[column] for name, column in _outline_columns().items()}
    allowed, unknown = _provenance_names()
    label["provenance"] = unknown | {name: value for name, value in label["provenance"].items() if name in allowed}
    return label
