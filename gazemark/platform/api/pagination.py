from typing import Any

from rest_framework.pagination import CursorPagination


class Pages(CursorPagination):
    """Newest first, unless the view has an `ordering`. Its first field should be indexed and nearly unique."""

    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 1000

    def get_ordering(self, request: Any, queryset: Any, view: Any) -> tuple[str, ...]:
        return tuple(getattr(view, "ordering", ("-created_at", "id")))
