from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.platform.access import ADMINS, MEMBERS
from gazemark.platform.api.base import ProjectViewSet
from gazemark.speech import services
from gazemark.speech.engines import ENGINES, installed_engines
from gazemark.speech.mentions.cues import CUES
from gazemark.speech.models import SpeechSettings, Transcript
from gazemark.speech.transcription import check_language, languages
from gazemark.speech.vocabulary import MAX_EXAMPLE, MAX_FINDINGS, PRESETS, check_terms
from gazemark.speech.weights import MODELS


def _terms(most: int) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(max_length=80), max_length=most, default=list)


class FindingSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=80)
    synonyms = _terms(50)
    code = serializers.CharField(max_length=80, allow_blank=True, default="", help_text="Such as SCT:4147007.")


class VocabularySerializer(serializers.Serializer[Any]):
    findings = serializers.ListField(child=FindingSerializer(), min_length=1, max_length=MAX_FINDINGS)
    ignored = _terms(500)
    example = serializers.CharField(max_length=MAX_EXAMPLE, allow_blank=True, default="")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        check_terms([[finding["name"], *finding["synonyms"]] for finding in attrs["findings"]], attrs["ignored"])
        return attrs


class SpeechSettingsSerializer(serializers.Serializer[Any]):
    engine = serializers.ChoiceField(list(ENGINES))
    # Names only. The command line also takes a folder, but a project's admin does not own the server's disk.
    model = serializers.ChoiceField(MODELS)
    language = serializers.CharField(max_length=8)
    vocabulary = VocabularySerializer()
    revision = serializers.IntegerField(help_text="Send back the one you read. If it is no longer current: 409.")
    outdated_readings = serializers.SerializerMethodField(help_text="How many were processed with older settings.")

    def get_outdated_readings(self, settings: SpeechSettings) -> int:
        return Transcript.objects.outdated(settings).count()

    def validate_engine(self, engine: str) -> str:
        if engine not in installed_engines():
            raise serializers.ValidationError(f"{engine} is not installed on this server.")
        return engine

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        check_language(attrs["language"], attrs["model"])
        return attrs


class SpeechChoicesSerializer(serializers.Serializer[Any]):
    engines = serializers.ListField(child=serializers.CharField(), help_text="Those installed on the server.")
    models = serializers.ListField(child=serializers.CharField())
    languages = serializers.ListField(child=serializers.CharField())
    understood_languages = serializers.ListField(child=serializers.CharField(), help_text="Denials are known in these.")
    presets = serializers.DictField(child=VocabularySerializer())


class QueuedReadingsSerializer(serializers.Serializer[Any]):
    readings = serializers.IntegerField()


@extend_schema(tags=["speech"])
class SpeechSettingsViewSet(ProjectViewSet):
    queryset = SpeechSettings.objects.all()
    serializer_class = SpeechSettingsSerializer
    roles = {"retrieve": MEMBERS, "choices": MEMBERS, "update": ADMINS, "process": ADMINS}

    def retrieve(self, request: Request, **_: Any) -> Response:
        """The project's engine, model, language and vocabulary."""
        return Response(SpeechSettingsSerializer(SpeechSettings.objects.of(self.project)).data)

    def update(self, request: Request, **_: Any) -> Response:
        """Applies to readings that are processed from now on."""
        settings = services.change_settings(self.project, **self.validated(SpeechSettingsSerializer))
        return Response(SpeechSettingsSerializer(settings).data)

    @extend_schema(responses=SpeechChoicesSerializer)
    def choices(self, request: Request, **_: Any) -> Response:
        """What the settings can be set to."""
        presets = {name: asdict(vocabulary) for name, vocabulary in PRESETS.items()}
        offered = {"engines": installed_engines(), "models": MODELS, "languages": languages(), "presets": presets}
        return Response(offered | {"understood_languages": list(CUES)})

    @extend_schema(request=None, responses={202: QueuedReadingsSerializer})
    def process(self, request: Request, **_: Any) -> Response:
        """Processes the outdated readings again. Corrections and review decisions are kept."""
        return Response({"readings": services.process_outdated(self.project, self.access.user)}, status=202)
