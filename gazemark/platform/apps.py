from importlib import import_module

from django.apps import AppConfig
from django.conf import settings
from django.utils.module_loading import autodiscover_modules


class PlatformConfig(AppConfig):
    name = "gazemark.platform"

    def ready(self) -> None:
        autodiscover_modules("jobs")
        for module in settings.JOB_MODULES:
            import_module(module)
