"""Many rows at once, where the ORM would spend longer on instances and SQL than the database does on the work."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any
from uuid import UUID

from django.db import connection, models
from django.db.models.expressions import RawSQL


def listed(ids: Iterable[UUID]) -> RawSQL:
    """For an `in` lookup with any number of ids, sent as one value."""
    values = "json_array_elements_text(%s::json)" if connection.vendor == "postgresql" else "json_each(%s)"
    column = "value::uuid" if connection.vendor == "postgresql" else "value"
    return RawSQL(f"SELECT {column} FROM {values}", [json.dumps([one.hex for one in ids])])


def insert_rows(
    model: type[models.Model], shared: Mapping[str, Any], names: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Each row has values for the fields in `names`. The others take theirs from `shared`, or their defaults."""
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    own, rest = [by_name.pop(name) for name in names], by_name.values()
    same = [field.get_db_prep_save(shared.get(field.attname, field.get_default()), connection) for field in rest]
    converters = [(index, convert) for index, field in enumerate(own) if (convert := _converter(field))]

    def stored(row: Sequence[Any]) -> list[Any]:
        values = [*row, *same]
        for index, convert in converters:
            if values[index] is not None:
                values[index] = convert(values[index])
        return values

    quote = connection.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(quote(str(field.column)) for field in [*own, *rest])})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(stored(row))
        else:
            places = ", ".join(["%s"] * (len(own) + len(same)))
            cursor.executemany(f"INSERT INTO {table} VALUES ({places})", [stored(row) for row in rows])


def refresh_statistics(model: type[models.Model], columns: Sequence[str]) -> None:
    """Until autovacuum comes round, PostgreSQL takes new rows for few, and would sort them all for every page."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {model._meta.db_table} ({', '.join(columns)})")


def _converter(field: Any) -> Callable[[Any], Any] | None:
    if isinstance(field, models.JSONField):
        return json.dumps
    if isinstance(getattr(field, "target_field", field), models.UUIDField):
        return lambda value: value.hex
    return None
