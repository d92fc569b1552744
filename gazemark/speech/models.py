from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, Self

from django.db import models

from gazemark.gaze.models import Reading
from gazemark.platform.models import Project, Record, User
from gazemark.speech.corrections import Rewording
from gazemark.speech.transcription import SpeechOptions
from gazemark.speech.vocabulary import DEFAULT, Finding, Vocabulary
from gazemark.speech.words import Word

FORMAT = 1


def default_vocabulary() -> dict[str, Any]:
    return asdict(DEFAULT)


def as_rows(words: Iterable[Word]) -> list[list[Any]]:
    return [[word.text, word.start, word.end, word.probability] for word in words]


class SettingsQuerySet(models.QuerySet["SpeechSettings"]):
    def of(self, project: Project) -> "SpeechSettings":
        """The defaults, unsaved, until an admin has changed something."""
        return self.filter(project=project).first() or SpeechSettings(project=project)


class SpeechSettings(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    engine = models.CharField(max_length=32, default=SpeechOptions.engine)
    model = models.CharField(max_length=32, default=SpeechOptions.model)
    language = models.CharField(max_length=8, default=SpeechOptions.language)
    vocabulary = models.JSONField(default=default_vocabulary)
    format = models.PositiveSmallIntegerField(default=FORMAT)
    revision = models.PositiveIntegerField(default=0)

    objects = SettingsQuerySet.as_manager()

    def __str__(self) -> str:
        return f"speech settings of {self.project}"

    @property
    def options(self) -> SpeechOptions:
        stored = self.vocabulary
        findings = tuple(Finding(row["name"], tuple(row["synonyms"]), row["code"]) for row in stored["findings"])
        vocabulary = Vocabulary(findings, tuple(stored["ignored"]), stored["example"])
        return SpeechOptions(self.engine, self.model, self.language, vocabulary)


class TranscriptQuerySet(models.QuerySet["Transcript"]):
    def outdated(self, settings: SpeechSettings) -> Self:
        """Those of ended readings that were processed before the settings last changed."""
        return self.filter(reading__project=settings.project, complete=True, settings_revision__lt=settings.revision)


class Transcript(models.Model):
    """What the engine heard, on the reading's clock. People's corrections lie over it."""

    reading = models.OneToOneField(Reading, models.CASCADE, primary_key=True, related_name="transcript")
    rows = models.JSONField(default=list, help_text="Text, start, end and probability of each word.")
    format = models.PositiveSmallIntegerField(default=FORMAT)
    engine = models.CharField(max_length=64, help_text="With its version.")
    model = models.CharField(max_length=32)
    language = models.CharField(max_length=8)
    heard_with = models.CharField(max_length=64, help_text="A digest of all that decides what the engine hears.")
    settings_revision = models.PositiveIntegerField(default=0)
    settled = models.FloatField(help_text="Audio before this time needs no more work.")
    chunks_heard = models.PositiveIntegerField(default=0, help_text="How many chunks of audio lay before `settled`.")
    complete = models.BooleanField(default=False)

    objects = TranscriptQuerySet.as_manager()

    def __str__(self) -> str:
        return f"transcript of {self.reading}"

    @property
    def heard(self) -> list[Word]:
        return [Word(*row) for row in self.rows]


class Revision(Record):
    """One correction by a person. Never changed: to take it back is another revision."""

    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    start = models.FloatField()
    end = models.FloatField()
    was = models.TextField(blank=True)
    rows = models.JSONField(default=list)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["transcript", "number"], name="transcript_revision_is_unique")]

    def __str__(self) -> str:
        return f"revision {self.number}"

    @property
    def rewording(self) -> Rewording:
        return Rewording(self.start, self.end, tuple(Word(*row) for row in self.rows))
