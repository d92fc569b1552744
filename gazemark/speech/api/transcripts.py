import math
from collections import defaultdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.gaze.models import Reading
from gazemark.platform.access import CONTRIBUTORS
from gazemark.platform.api.account import PersonSerializer
from gazemark.platform.api.base import ProjectViewSet
from gazemark.speech import services
from gazemark.speech.mentions import find_mentions
from gazemark.speech.mentions.sentences import split_sentences
from gazemark.speech.models import Revision, SpeechSettings, Transcript
from gazemark.speech.words import Mention, text_of

MAX_PASSAGE = 4000


class TranscriptWordSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    start = serializers.FloatField()
    end = serializers.FloatField()
    probability = serializers.FloatField()


class MentionSerializer(serializers.Serializer[Any]):
    finding = serializers.CharField()
    keyword = TranscriptWordSerializer()
    negated = serializers.BooleanField()
    uncertain = serializers.BooleanField()
    refers_back = serializers.BooleanField()
    additional = serializers.BooleanField()
    count = serializers.IntegerField()
    side = serializers.CharField()
    location = serializers.CharField()
    size_mm = serializers.FloatField(allow_null=True)
    code = serializers.CharField()


class SentenceSerializer(serializers.Serializer[Any]):
    words = TranscriptWordSerializer(many=True)
    mentions = MentionSerializer(many=True)


class TranscriptRevisionSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField(read_only=True)
    author = PersonSerializer(read_only=True, allow_null=True)
    created_at = serializers.DateTimeField(read_only=True)
    start = serializers.FloatField(help_text="The passage is the words whose middle lies from `start` to `end`.")
    end = serializers.FloatField()
    was = serializers.CharField(allow_blank=True, max_length=MAX_PASSAGE, help_text="If it now reads otherwise: 409.")
    text = serializers.CharField(allow_blank=True, max_length=MAX_PASSAGE)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not -math.inf < attrs["start"] <= attrs["end"] < math.inf:
            raise serializers.ValidationError("The passage must end after it starts.")
        if attrs["text"].split() == attrs["was"].split():
            raise serializers.ValidationError("The text is unchanged.")
        return attrs


class TranscriptSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(["no_audio", "waiting", "partial", "complete"])
    engine = serializers.CharField()
    model = serializers.CharField()
    language = serializers.CharField()
    sentences = SentenceSerializer(many=True)
    revisions = TranscriptRevisionSerializer(many=True)


@extend_schema(tags=["speech"])
class TranscriptViewSet(ProjectViewSet):
    queryset = Reading.objects.select_related("project")
    # Readers say names aloud, so a read-only member or token gets no transcript.
    roles = {"retrieve": CONTRIBUTORS, "correct": CONTRIBUTORS}

    def visible(self, rows: Any) -> Any:
        return rows.visible_to(self.access)

    @extend_schema(responses=TranscriptSerializer)
    def retrieve(self, request: Request, **_: Any) -> Response:
        """What was said, sentence by sentence, on the reading's clock and with people's corrections."""
        return Response(_transcript(self.get_object()))

    @extend_schema(request=TranscriptRevisionSerializer, responses={201: TranscriptRevisionSerializer})
    def correct(self, request: Request, **_: Any) -> Response:
        """Rewords a passage and makes the labels again. Review decisions are kept."""
        revision = services.correct(self.get_object(), self.access.user, **self.validated(TranscriptRevisionSerializer))
        return Response(_revision(revision), status=201)


def _transcript(reading: Reading) -> dict[str, Any]:
    """Built by hand, as a serializer takes many times longer over thousands of words."""
    if (transcript := Transcript.objects.filter(reading=reading).first()) is None:
        status = "no_audio" if reading.has_ended and not reading.has_audio else "waiting"
        return {"status": status, "engine": "", "model": "", "language": "", "sentences": [], "revisions": []}
    words, vocabulary = services.words_of(transcript), SpeechSettings.objects.of(reading.project).options.vocabulary
    mentions = defaultdict(list)
    for mention in find_mentions(words, vocabulary, transcript.language):
        mentions[mention.sentence[0]].append(_mention(mention))
    return {
        "status": "complete" if transcript.complete else "partial",
        "engine": transcript.engine,
        "model": transcript.model,
        "language": transcript.language,
        "sentences": [
            {"words": [vars(word) for word in sentence], "mentions": mentions[sentence[0]]}
            for sentence in split_sentences(words, transcript.language)
        ],
        "revisions": [_revision(revision) for revision in transcript.revisions.select_related("author")],
    }


def _mention(mention: Mention) -> dict[str, Any]:
    return {name: value for name, value in vars(mention).items() if name != "sentence"} | {
        "keyword": vars(mention.keyword)
    }


def _revision(revision: Revision) -> Any:
    fields = vars(revision) | {"author": revision.author, "text": text_of(revision.rewording.words)}
    return TranscriptRevisionSerializer(fields).data
