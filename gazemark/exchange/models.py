from typing import Self

from django.db import models
from django.db.models import F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce, Now

from gazemark.annotations.models import Feed
from gazemark.platform.models import Project, Record


class WebhookQuerySet(models.QuerySet["Webhook"]):
    def with_backlog(self) -> Self:
        """With `behind`: how many changes were made after the last that was delivered."""
        last = Subquery(Feed.objects.filter(project=OuterRef("project")).values("last"))
        return self.annotate(behind=Coalesce(last, 0, output_field=models.BigIntegerField()) - F("cursor"))

    def due(self) -> Self:
        rested = Q(retry_at=None) | Q(retry_at__lte=Now())
        return self.with_backlog().filter(rested, Q(behind__gt=0) | Q(message__isnull=False), active=True)


class Webhook(Record):
    """A receiver, and how far along the change feed it is."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="webhooks")
    url = models.CharField(max_length=2000)
    secret = models.CharField(max_length=100)
    active = models.BooleanField(default=True)
    cursor = models.BigIntegerField(default=0, help_text="The feed is delivered up to here.")
    delivered_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0, help_text="Attempts that have failed since the last success.")
    retry_at = models.DateTimeField(null=True)
    last_failure = models.CharField(max_length=400, blank=True)
    last_failure_at = models.DateTimeField(null=True)

    objects = WebhookQuerySet.as_manager()


class Message(Record):
    """What a webhook is sending. It is kept until it has arrived, so that every attempt has the same id and bytes."""

    webhook = models.OneToOneField(Webhook, models.CASCADE, related_name="message")
    body = models.BinaryField()
    cursor = models.BigIntegerField(help_text="The webhook's cursor once this has arrived.")
