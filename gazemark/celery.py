"""The Celery application. Its one task is a nudge: "there is work in this queue of the job table"."""

import os

from celery import Celery
from celery.signals import worker_ready

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gazemark.settings")
# The checks import every URL and view, which a worker never uses.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("gazemark")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


@app.task(name="gazemark.work")
def work(queue: str) -> None:
    from gazemark.platform.jobs.running import work_through

    work_through(queue)


@worker_ready.connect
def start_upkeep(**_: object) -> None:
    from gazemark.platform.jobs.chores import start

    start()
