from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)
VALUES_AT_ONCE = 900


def where_in(rows: QuerySet[Row], field: str, values: Iterable[Any]) -> Iterator[Row]:
    """`rows.filter(field__in=values)` for more values than a database takes in one query."""
    distinct = list(dict.fromkeys(values))
    for start in range(0, len(distinct), VALUES_AT_ONCE):
        yield from rows.filter(**{f"{field}__in": distinct[start : start + VALUES_AT_ONCE]})
