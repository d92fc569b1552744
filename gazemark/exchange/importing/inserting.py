"""Many rows at once. `bulk_create` would spend ten times as long on its instances and SQL as the database does."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from django.db import connection, models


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
            cursor.executemany(f"INSERT INTO {table} VALUES ({places})", map(stored, rows))


def _converter(field: Any) -> Callable[[Any], Any] | None:
    if isinstance(field, models.JSONField):
        return json.dumps
    if isinstance(getattr(field, "target_field", field), models.UUIDField):
        return lambda value: value.hex
    return None
