"""A filter that is ignored gives the wrong rows without a sign, so whatever cannot be applied is refused."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from django_filters import MultipleChoiceFilter
from django_filters.rest_framework import DjangoFilterBackend
from django_filters.utils import translate_validation
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

PAGE_PARAMETERS = ("cursor", "limit")


def refuse_unknown(given: Collection[str], known: Collection[str]) -> None:
    def advice(name: str) -> str:
        if close := get_close_matches(name[:60].lower(), known, 1):
            return f"Did you mean {close[0]}?"
        return f"This route takes {', '.join(sorted(known)) or 'none'}."

    if unknown := [name for name in given if name not in known]:
        raise ValidationError({name[:60]: [f"There is no such parameter. {advice(name)}"] for name in unknown[:10]})


class StrictFilters(DjangoFilterBackend):
    def filter_queryset(self, request: Request, queryset: Any, view: Any) -> Any:
        if view.detail:
            return queryset
        filterset = self.get_filterset(request, queryset, view)
        filters = filterset.filters if filterset else {}
        refuse_unknown(request.query_params, [*filters, *(PAGE_PARAMETERS if view.paginator else ())])
        if filterset is None:
            return queryset
        if not filterset.is_valid():
            raise translate_validation(filterset.errors)
        for name in filters.keys() & request.query_params.keys():
            values = request.query_params.getlist(name)
            if len(values) > 1 and not isinstance(filters[name], MultipleChoiceFilter):
                raise ValidationError({name: ["Give this filter once."]})
            # django-filter reads a boolean that it does not know as no filter at all.
            if values[0] and filterset.form.cleaned_data[name] is None:
                raise ValidationError({name: ["Give true or false."]})
        return filterset.qs
