from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return JsonResponse({"status": "ok"})


@require_safe
@never_cache
@ensure_csrf_cookie
def front_end(request: HttpRequest) -> HttpResponse:
    """Every page is this one file. It holds no data: that comes from the API."""
    index = settings.WEB_DIR / "index.html"
    if not index.is_file():
        return HttpResponse("The front end is not built. Run `make run`.", status=503, content_type="text/plain")
    return HttpResponse(index.read_bytes())
