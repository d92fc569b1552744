"""What has happened to a project's accepted labels since a cursor.

A label has one place in the feed, that of its latest change. Places become visible in order (see `next_numbers`), and
a page is one query, so whoever follows the cursor ends with exactly the accepted labels.
"""

from typing import NamedTuple
from uuid import UUID

from gazemark.annotations.models import Annotation, Feed
from gazemark.exchange.labels import Row, label_from, plain_rows
from gazemark.platform.errors import InputError

ACCEPTED, RETRACTED = "accepted", "retracted"


class ChangePage(NamedTuple):
    results: list[Row]
    cursor: int
    more: bool


def latest_cursor(project_id: UUID) -> int:
    return Feed.objects.filter(project_id=project_id).values_list("last", flat=True).first() or 0


def changes_after(project_id: UUID, cursor: int, limit: int) -> ChangePage:
    later = Annotation.objects.filter(project_id=project_id, sequence__gt=cursor).order_by("sequence")
    rows = list(plain_rows(later)[: limit + 1])
    if not rows and cursor > (latest := latest_cursor(project_id)):
        raise InputError(
            f"The cursor {cursor} lies beyond this feed, which ends at {latest}. "
            "It is another project's, or the database was restored. Start again from 0."
        )
    changes = [_change(row) for row in rows[:limit]]
    return ChangePage(changes, changes[-1]["sequence"] if changes else cursor, len(rows) > limit)


def _change(row: Row) -> Row:
    """A retraction holds only the id: what the label has become since is not accepted."""
    label = label_from(row) if row["status"] == Annotation.Status.ACCEPTED else None
    return {"sequence": row["sequence"], "type": ACCEPTED if label else RETRACTED, "id": row["id"], "label": label}
