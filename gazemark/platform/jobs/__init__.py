"""Background work. The job table is the truth; a broker message only tells a worker to look at it."""

from gazemark.platform.jobs.kinds import KINDS, Queue, job, upkeep
from gazemark.platform.jobs.queueing import can_retry, enqueue, retry, visible_to

__all__ = ["KINDS", "Queue", "can_retry", "enqueue", "job", "retry", "upkeep", "visible_to"]
