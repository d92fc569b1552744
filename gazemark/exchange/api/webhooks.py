from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.exchange.feed import latest_cursor
from gazemark.exchange.jobs import start_deliveries
from gazemark.exchange.models import Webhook
from gazemark.exchange.webhooks import delivery, hosts, signing
from gazemark.platform.access import ADMINS
from gazemark.platform.api.base import ProjectViewSet
from gazemark.platform.errors import InputError

MOST_WEBHOOKS = 20


class WebhookSerializer(serializers.ModelSerializer[Webhook]):
    behind = serializers.IntegerField(read_only=True, help_text="Changes made after the last that was delivered.")

    class Meta:
        model = Webhook
        fields = read_only_fields = [
            *("id", "url", "active", "cursor", "behind", "delivered_at"),
            *("failures", "retry_at", "last_failure", "last_failure_at", "created_at"),
        ]


class WebhookChoiceSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(max_length=2000)
    from_start = serializers.BooleanField(default=False, help_text="Also send the labels that were accepted so far.")


class NewWebhookSerializer(WebhookSerializer):
    class Meta(WebhookSerializer.Meta):
        fields = read_only_fields = [*WebhookSerializer.Meta.fields, "secret"]


class WebhookHostsSerializer(serializers.Serializer[Any]):
    allowed = serializers.ListField(child=serializers.CharField())


class WebhooksViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    """Receivers to which the change feed is pushed, signed and in order."""

    queryset = Webhook.objects.with_backlog()
    serializer_class = WebhookSerializer
    roles = dict.fromkeys(["list", "retrieve", "create", "destroy", "hosts", "pause", "send"], ADMINS)

    @extend_schema(request=WebhookChoiceSerializer, responses={201: NewWebhookSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """The signing secret is shown this once."""
        asked = self.validated(WebhookChoiceSerializer)
        hosts.check_allowed(asked["url"])
        if self.project.webhooks.count() >= MOST_WEBHOOKS:
            raise InputError(f"A project may have at most {MOST_WEBHOOKS} webhooks.")
        cursor = 0 if asked["from_start"] else latest_cursor(self.project.pk)
        webhook = self.project.webhooks.create(url=asked["url"], secret=signing.new_secret(), cursor=cursor)
        return Response(NewWebhookSerializer(self.get_queryset().get(pk=webhook.pk)).data, status=201)

    @extend_schema(responses=WebhookHostsSerializer)
    @action(detail=False)
    def hosts(self, request: Request, **_: Any) -> Response:
        """Where the server's operator lets webhooks go."""
        return Response({"allowed": hosts.allowed_origins()})

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def pause(self, request: Request, **_: Any) -> Response:
        """Changes wait until `send` is called."""
        Webhook.objects.filter(pk=self.get_object().pk).update(active=False)
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def send(self, request: Request, **_: Any) -> Response:
        """End a pause, or the wait after a failure. If no change is waiting, a `ping` is sent."""
        delivery.send_now(self.get_object().pk)
        start_deliveries()
        return self.retrieve(request)
