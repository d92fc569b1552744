"""One set of settings for both ways to run. DATABASE_URL and REDIS_URL turn a laptop into a team's server."""

import json
import os
from pathlib import Path
from typing import Any

import dj_database_url
import django_stubs_ext

from gazemark.platform.data_folder import open_data_folder, private_file, stored_secret

# Lets Django's classes take type arguments at run time.
django_stubs_ext.monkeypatch()

DATA_DIR = open_data_folder()
WEB_DIR = Path(__file__).parent / "web"
DATABASE_URL = os.environ.get("DATABASE_URL", "")
REDIS_URL = os.environ.get("REDIS_URL", "")

SECRET_KEY = os.environ.get("GAZEMARK_SECRET_KEY") or stored_secret(DATA_DIR)
ALLOWED_HOSTS = os.environ.get("GAZEMARK_ALLOWED_HOSTS", "127.0.0.1,localhost").split(",")
DICOMWEB_ARCHIVES = json.loads(os.environ.get("GAZEMARK_DICOMWEB_ARCHIVES") or "{}")
WEBHOOK_HOSTS = os.environ.get("GAZEMARK_WEBHOOK_HOSTS", "").replace(",", " ").split()

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "gazemark.platform",
    "gazemark.studies",
    "gazemark.gaze",
    "gazemark.gaze.attention",
    "gazemark.speech",
    "gazemark.annotations",
    "gazemark.datasets",
    "gazemark.exchange",
    "gazemark.room",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "gazemark.urls"
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
AUTH_USER_MODEL = "platform.User"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

database: Any
if DATABASE_URL:
    database = dj_database_url.parse(DATABASE_URL, conn_health_checks=True)
    database.setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": 20}
    # Compiling an export's query takes longer than it saves.
    database["OPTIONS"].setdefault("options", "-c jit=off")
else:
    database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": private_file(DATA_DIR / "gazemark.sqlite3"),
        # A deferred transaction that starts to write fails at once when another writes; an immediate one waits.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 60, "init_command": "PRAGMA journal_mode=WAL"},
    }
DATABASES = {"default": database}

MEDIA_ROOT = DATA_DIR / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20

STATIC_URL = "/static/"
STATICFILES_DIRS = [WEB_DIR] if WEB_DIR.is_dir() else []
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_USE_MANIFEST = False
SERVESTATIC_IMMUTABLE_FILE_TEST = r"^/static/assets/"

CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
if REDIS_URL:
    # Publish and subscribe costs one command a message, and leaves no gaze lying in Redis.
    layer = "channels_redis.pubsub.RedisPubSubChannelLayer"
    CHANNEL_LAYERS["default"] = {
        "BACKEND": layer,
        "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_timeout": None}]},
    }
    CELERY_BROKER_URL = REDIS_URL
    # A nudge that cannot be sent is repeated later, so no request should wait for a broker that is down.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 1}
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1
else:
    (nudges := DATA_DIR / "broker" / "nudges").mkdir(parents=True, exist_ok=True)
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(nudges),
        "data_folder_out": str(nudges),
        "control_folder": str(nudges.with_name("control")),
        "polling_interval": 0.1,
    }
    # This transport acknowledges only every 2 s, and a prefetch limit would hold nudges back as long.
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
JOB_MODULES = ["gazemark.celery", "gazemark.pipeline", "gazemark.intake"]
JOB_LEASE_SECONDS = float(os.environ.get("GAZEMARK_JOB_LEASE_SECONDS", "60"))

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "gazemark.platform.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_FILTER_BACKENDS": ["gazemark.platform.api.filtering.StrictFilters"],
    "DEFAULT_PAGINATION_CLASS": "gazemark.platform.api.pagination.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "gazemark.platform.api.errors.error_response",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Gazemark API",
    "DESCRIPTION": "Labels from radiologists' gaze and dictation. For research; not a medical device.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": r"/api/v1(/projects/\{project_id\}(?=/.))?",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "POSTPROCESSING_HOOKS": [],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
