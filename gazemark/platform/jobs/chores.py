"""What every worker does between jobs, so that no scheduler process is needed."""

import logging
import threading
import time

from django.db import connection

from gazemark.platform.jobs.kinds import UPKEEP, upkeep
from gazemark.platform.jobs.queueing import nudge
from gazemark.platform.models import Job

INTERVAL_SECONDS = 5

logger = logging.getLogger(__name__)


@upkeep
def replace_lost_nudges() -> None:
    for queue in Job.objects.runnable().values_list("queue", flat=True).distinct():
        nudge(queue)


def start() -> None:
    threading.Thread(target=_forever, daemon=True).start()


def _forever() -> None:
    while True:
        for chore in UPKEEP:
            try:
                chore()
            except Exception:
                logger.exception("Upkeep failed: %s", chore.__name__)
        connection.close()
        time.sleep(INTERVAL_SECONDS)
