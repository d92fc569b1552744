"""Every API failure is `{"error": {"code", "message", "fields"?}}`."""

from collections.abc import Iterator
from typing import Any

from django.core import exceptions as django
from django.http import Http404, HttpRequest, JsonResponse
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from gazemark.platform.errors import ConflictError, InputError

NOT_FOUND = "There is nothing here, or it is not in a project of yours."


def _body(code: str, message: str, **more: Any) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, **more}}


def _sentences(detail: Any, field: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _sentences(inner, field if name == "non_field_errors" else f"{field}.{name}".lstrip("."))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _sentences(inner, field)
    else:
        yield f"{field}: {detail}" if field else str(detail)


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ConflictError):
        return Response(_body("conflict", str(error)), status=409)
    if isinstance(error, InputError):
        return Response(_body("invalid", str(error)), status=400)
    if isinstance(error, django.RequestDataTooBig):
        return Response(_body("too_large", "The request's body is larger than 32 MiB."), status=413)
    if isinstance(error, Http404):
        error = exceptions.NotFound(NOT_FOUND)
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        fields = {"fields": error.detail} if isinstance(error.detail, dict) else {}
        response.data = _body("invalid", " ".join(_sentences(error.detail)), **fields)
    else:
        detail = response.data["detail"]
        response.data = _body(detail.code, str(detail))
    return response


def bad_request(request: HttpRequest, exception: Exception) -> JsonResponse:
    if isinstance(exception, django.DisallowedHost):
        return JsonResponse(_body("invalid", "This host name is not in GAZEMARK_ALLOWED_HOSTS."), status=400)
    return JsonResponse(_body("invalid", "The request cannot be read."), status=400)


def not_found(request: HttpRequest, exception: Exception) -> JsonResponse:
    return JsonResponse(_body("not_found", NOT_FOUND), status=404)


def server_error(request: HttpRequest) -> JsonResponse:
    return JsonResponse(_body("server_error", "The server failed. Its log has the cause."), status=500)
