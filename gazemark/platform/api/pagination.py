from typing import Any

from django.core.exceptions import ValidationError
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination

from gazemark.platform.errors import InputError


class Pages(CursorPagination):
    """Newest first, unless the view has an `ordering`. Its first field should be indexed and nearly unique."""

    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 1000

    def get_ordering(self, request: Any, queryset: Any, view: Any) -> tuple[str, ...]:
        return tuple(getattr(view, "ordering", ("-created_at", "id")))

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> Any:
        try:
            return super().paginate_queryset(queryset, request, view)
        except (NotFound, ValidationError, ValueError):
            if self.cursor_query_param not in request.query_params:
                raise
            raise InputError("cursor: This is not a cursor of this list. Follow `next` as it is.") from None
