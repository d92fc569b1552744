"""What comes before recording: consent, pairing and calibration."""

from dataclasses import asdict
from typing import Any

import numpy as np
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.gaze.api.serializers import ScreenSerializer, numbers
from gazemark.gaze.recording import Screen
from gazemark.gaze.streams.states import Page
from gazemark.platform.access import READERS
from gazemark.platform.api.base import ProjectViewSet
from gazemark.platform.errors import InputError
from gazemark.room import consent
from gazemark.room.calibration import EXACT, Look, calibrate, check_drift
from gazemark.room.models import Calibration, Pairing
from gazemark.room.pairing import CODE_SECONDS, offer_pairing
from gazemark.room.wire import MAX_SCREENS


class ConsentSerializer(serializers.Serializer[Any]):
    wording = serializers.CharField()
    given_at = serializers.DateTimeField(allow_null=True)


@extend_schema(request=None, responses={200: ConsentSerializer})
class ConsentViewSet(ProjectViewSet):
    """Your consent to be recorded in this project: see it, give it or withdraw it."""

    roles = dict.fromkeys(["retrieve", "create", "destroy"], READERS)

    def retrieve(self, request: Request, **_: Any) -> Response:
        given = consent.standing_consent(self.access)
        state = {"wording": given.wording if given else consent.WORDING, "given_at": given and given.created_at}
        return Response(ConsentSerializer(state).data)

    def create(self, request: Request, **_: Any) -> Response:
        consent.give_consent(self.access)
        return self.retrieve(request)

    def destroy(self, request: Request, **_: Any) -> Response:
        consent.withdraw_consent(self.access)
        return self.retrieve(request)


class PairingSerializer(serializers.ModelSerializer[Pairing]):
    screen = serializers.IntegerField(min_value=0, max_value=MAX_SCREENS - 1)

    class Meta:
        model = Pairing
        fields = ["id", "screen", "tracker", "paired"]
        read_only_fields = ["tracker", "paired"]


class PairingOfferSerializer(PairingSerializer):
    code = serializers.CharField(read_only=True)
    seconds = serializers.IntegerField(read_only=True, help_text="How long the code works.")

    class Meta(PairingSerializer.Meta):
        fields = [*PairingSerializer.Meta.fields, "code", "seconds"]


class PairingsViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    """Your tracker bridges."""

    queryset = Pairing.objects.all()
    serializer_class = PairingSerializer
    roles = dict.fromkeys(["list", "create", "destroy"], READERS)

    def visible(self, rows: Any) -> Any:
        return rows.current().filter(project=self.project, reader=self.access.user)

    @extend_schema(responses={201: PairingOfferSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """A code to type into the bridge."""
        pairing, code = offer_pairing(self.access, self.validated(PairingSerializer)["screen"])
        return Response({**PairingSerializer(pairing).data, "code": code, "seconds": CODE_SECONDS}, status=201)


def _coordinate() -> serializers.FloatField:
    return serializers.FloatField(min_value=-1e6, max_value=1e6)


class PagePositionSerializer(serializers.Serializer[Any]):
    left = _coordinate()
    top = _coordinate()
    ratio = serializers.FloatField(min_value=0.1, max_value=20)


class LookSerializer(serializers.Serializer[Any]):
    x = _coordinate()
    y = _coordinate()
    samples = serializers.ListField(
        child=serializers.ListField(child=_coordinate(), min_length=2, max_length=2), max_length=2000
    )


class DriftCheckSerializer(serializers.Serializer[Any]):
    page = PagePositionSerializer()
    targets = serializers.ListField(child=LookSerializer(), max_length=9)


class NewCalibrationSerializer(serializers.Serializer[Any]):
    source = serializers.ChoiceField(Calibration.Source.choices)  # type: ignore[assignment]
    screen = ScreenSerializer()
    page = PagePositionSerializer(required=False)
    targets = serializers.ListField(child=LookSerializer(), max_length=9, default=list)


class TargetErrorSerializer(serializers.Serializer[Any]):
    x = serializers.FloatField()
    y = serializers.FloatField()
    gaze = numbers(allow_null=True, help_text="Where the calibrated gaze lay, in CSS pixels of the page.")
    error_degrees = serializers.FloatField(allow_null=True)


class AccuracySerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(help_text="Of the calibration.")
    error_degrees = serializers.FloatField()
    error_mm = serializers.FloatField()
    verdict = serializers.ChoiceField(["good", "fair", "poor"])
    targets = TargetErrorSerializer(many=True)


class CalibrationsViewSet(ProjectViewSet):
    queryset = Calibration.objects.all()
    roles = {"create": READERS, "check": READERS}

    def visible(self, rows: Any) -> Any:
        return rows.filter(project=self.project, reader=self.access.user)

    @extend_schema(request=NewCalibrationSerializer, responses={201: AccuracySerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Describe a monitor, and fit its tracker to it."""
        asked = self.validated(NewCalibrationSerializer)
        matrix, accuracy = None, EXACT
        if asked["source"] == Calibration.Source.BRIDGE:
            fit, accuracy = calibrate(*_looks(asked), Screen(**asked["screen"]))
            matrix = fit.tolist()
        calibration = Calibration.objects.create(
            project=self.project,
            reader=self.access.user,
            source=asked["source"],
            screen=asked["screen"],
            matrix=matrix,
            accuracy=asdict(accuracy),
        )
        return Response({"id": calibration.pk, **calibration.accuracy}, status=201)

    @extend_schema(request=DriftCheckSerializer, responses=AccuracySerializer)
    @action(["post"], detail=True)
    def check(self, request: Request, **_: Any) -> Response:
        """How far the gaze now lies from some targets. Nothing is stored."""
        calibration, asked = self.get_object(), self.validated(DriftCheckSerializer)
        if calibration.matrix is None:
            raise InputError("The pointer does not drift.")
        accuracy = check_drift(np.array(calibration.matrix), *_looks(asked), Screen(**calibration.screen))
        return Response({"id": calibration.pk, **asdict(accuracy)})


def _looks(asked: dict[str, Any]) -> tuple[list[Look], Page]:
    if "page" not in asked:
        raise InputError("Targets need the position of the `page` that showed them.")
    return [Look(**target) for target in asked["targets"]], Page(**asked["page"])
