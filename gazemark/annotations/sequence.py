from uuid import UUID

from gazemark.annotations.models import Feed


def next_numbers(project_id: UUID, count: int = 1) -> range:
    """Places in the change feed. Call it in the transaction that makes the changes.

    The counter stays locked until that commits, so numbers become visible in order and a reader skips none.
    """
    feed, _ = Feed.objects.select_for_update().get_or_create(project_id=project_id)
    first, feed.last = feed.last + 1, feed.last + count
    feed.save(update_fields=["last"])
    return range(first, first + count)
