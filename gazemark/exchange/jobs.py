from gazemark.exchange.models import Webhook
from gazemark.platform import jobs
from gazemark.platform.models import Job
from gazemark.platform.progress import Progress

KIND = "webhook"


@jobs.job(KIND, "Deliver a webhook")
def deliver_webhook(job: Job, progress: Progress) -> None:
    from gazemark.exchange.webhooks.delivery import deliver

    deliver(job.subject, progress)


@jobs.upkeep
def start_deliveries() -> None:
    """A job's lease keeps two workers from sending for one webhook at once, which would spoil the order."""
    under_way = Job.objects.unfinished().filter(kind=KIND).values("subject")
    for webhook in Webhook.objects.due().exclude(pk__in=under_way).select_related("project"):
        jobs.enqueue(KIND, webhook.project, webhook.pk)
