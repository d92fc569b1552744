"""A reading's transcript: making it, correcting it, and reading the findings from it."""

import hashlib
from typing import Any

from django.db import transaction

from gazemark.gaze.models import Reading
from gazemark.gaze.streams.audio import open_audio
from gazemark.platform import jobs
from gazemark.platform.errors import ConflictError, InputError
from gazemark.platform.models import Project, User
from gazemark.platform.progress import Progress, no_progress
from gazemark.speech import corrections
from gazemark.speech.mentions import find_mentions
from gazemark.speech.models import Revision, SpeechSettings, Transcript, as_rows
from gazemark.speech.transcription import SpeechOptions, transcribe_blocks
from gazemark.speech.words import Mention, Word, text_of


def transcribe_reading(reading: Reading, progress: Progress = no_progress) -> Transcript | None:
    """Does what is not yet done: while a reading is recorded, the new finished utterances. None without audio."""
    ended = reading.has_ended
    if (audio := open_audio(reading)) is None:
        return None
    settings = SpeechSettings.objects.of(reading.project)
    options, digest = settings.options, _digest(settings.options)
    transcript = Transcript.objects.filter(reading=reading).first() or Transcript(reading=reading, settled=audio.start)
    if transcript.heard_with != digest or transcript.chunks_heard != audio.recorded_before(transcript.settled):
        transcript.rows, transcript.settled = [], audio.start
    if (start := transcript.settled) < audio.end or not transcript.engine:
        new = transcribe_blocks(
            audio.blocks(start), options, progress, start=start, seconds=audio.end - start, ended=ended
        )
        transcript.rows += as_rows(new.words)
        transcript.settled = audio.end if ended else new.settled
        transcript.engine, transcript.model, transcript.language = new.engine, new.model, options.language
    transcript.heard_with, transcript.settings_revision, transcript.complete = digest, settings.revision, ended
    transcript.chunks_heard = audio.recorded_before(transcript.settled)
    transcript.save()
    return transcript


def words_of(transcript: Transcript) -> list[Word]:
    """With people's corrections."""
    return corrections.apply(transcript.heard, (revision.rewording for revision in transcript.revisions.all()))


def mentions_of(reading: Reading) -> list[Mention]:
    """By the project's present vocabulary, on the reading's clock."""
    if (transcript := Transcript.objects.filter(reading=reading).first()) is None:
        return []
    vocabulary = SpeechSettings.objects.of(reading.project).options.vocabulary
    return find_mentions(words_of(transcript), vocabulary, transcript.language)


def provenance_of(reading: Reading) -> dict[str, Any]:
    """What the reading's words come from. Empty without audio."""
    if (transcript := Transcript.objects.filter(reading=reading).defer("rows").first()) is None:
        return {}
    return {
        "engine": transcript.engine,
        "model": transcript.model,
        "language": transcript.language,
        "settings_revision": transcript.settings_revision,
        "transcript_revision": transcript.revisions.count(),
    }


@transaction.atomic
def correct(reading: Reading, author: User, *, start: float, end: float, was: str, text: str) -> Revision:
    """Rewords a stretch that still reads as `was`. So two people can correct different sentences at once."""
    transcript = Transcript.objects.select_for_update().filter(reading=reading, complete=True).first()
    if transcript is None:
        raise InputError("The transcript can be corrected once the reading has ended and been transcribed.")
    words = words_of(transcript)
    present = text_of(words[corrections.span(words, start, end)])
    if present.split() != was.split():
        raise ConflictError(f"This passage has changed since you opened it. It now reads: “{present}”")
    if not present and not reading.start <= start < end <= reading.end + 1:
        raise InputError("The passage lies outside the reading.")
    rewording = corrections.reword(words, transcript.heard, start, end, text)
    revision = transcript.revisions.create(
        number=transcript.revisions.count() + 1,
        author=author,
        start=rewording.start,
        end=rewording.end,
        was=present,
        rows=as_rows(rewording.words),
    )
    jobs.enqueue("fuse", reading.project, reading.pk, user=author)
    return revision


@transaction.atomic
def change_settings(project: Project, *, revision: int, **values: Any) -> SpeechSettings:
    settings, _ = SpeechSettings.objects.select_for_update().get_or_create(project=project)
    if settings.revision != revision:
        raise ConflictError("Someone else has changed the speech settings since you opened them.")
    before = settings.options
    for name, value in values.items():
        setattr(settings, name, value)
    settings.revision += settings.options != before
    settings.save()
    return settings


@transaction.atomic
def process_outdated(project: Project, user: User) -> int:
    """Queues the readings that older settings were used on, and says how many."""
    readings = list(Transcript.objects.outdated(SpeechSettings.objects.of(project)).values_list("pk", flat=True))
    for reading in readings:
        # Not on the live queue, where this reading may once have been: a reader is waiting there.
        jobs.enqueue("transcribe", project, reading, user=user, queue=jobs.KINDS["transcribe"].queue)
    return len(readings)


def _digest(options: SpeechOptions) -> str:
    return hashlib.sha256(repr((options.engine, options.model, options.language, options.prompt)).encode()).hexdigest()
