"""The order of the stages that turn a reading into proposed labels: transcribe, fuse, attention.

Each stage imports its algorithms when it runs, since this module is loaded by every process.
"""

from importlib import import_module
from typing import Any

from gazemark.gaze.models import Reading
from gazemark.platform.errors import InputError
from gazemark.platform.jobs import Queue, enqueue, job
from gazemark.platform.models import Job
from gazemark.platform.progress import Progress


@job("transcribe", "Transcribe the dictation", queue=Queue.SPEECH)
def transcribe(current: Job, progress: Progress) -> None:
    from gazemark.speech.services import transcribe_reading

    reading = _reading_of(current)
    transcribe_reading(reading, progress)
    # Labels would draw the reader's eye, so a live reading gets none until it has ended.
    if reading.has_ended:
        _then("fuse", current)
    else:
        # Loaded now, fusion does not add half a second to the reader's wait at the end.
        import_module("gazemark.annotations.fusion")
        import_module("gazemark.annotations.proposing")


@job("fuse", "Join gaze and speech into labels")
def fuse(current: Job, progress: Progress) -> dict[str, Any] | None:
    from gazemark.annotations import fusion
    from gazemark.annotations.models import LabellingSettings
    from gazemark.annotations.proposing import corrections_of, propose_labels
    from gazemark.annotations.review.readers import mark_disputes_of
    from gazemark.gaze.services import load_recording, store_quality
    from gazemark.speech.services import mentions_of, provenance_of

    reading = _reading_of(current)
    if not reading.has_ended:
        return None
    progress(0, "Loading the gaze")
    recording, method = load_recording(reading), LabellingSettings.of(reading.project).method
    store_quality(reading, recording)
    progress(0.2, "Placing the findings")
    labels = fusion.fuse(recording, mentions_of(reading), method, corrections_of(reading, recording))
    progress(0.9, "Storing the labels")
    speech = {f"speech_{name}": value for name, value in provenance_of(reading).items()}
    propose_labels(reading, recording, labels, {"method": method, "method_version": fusion.VERSIONS[method], **speech})
    mark_disputes_of(reading)
    _then("attention", current)
    return {"labels": len(labels), "unplaced": sum(label.point is None for label in labels)}


@job("attention", "Find the regions of attention")
def attention(current: Job, progress: Progress) -> dict[str, Any]:
    from gazemark.annotations.proposing import propose_regions
    from gazemark.gaze.attention.services import store_attention
    from gazemark.gaze.services import load_recording

    reading = _reading_of(current)
    regions = store_attention(reading, progress)
    return {"regions": len(regions), "unnamed": propose_regions(reading, load_recording(reading), regions)}


def _reading_of(current: Job) -> Reading:
    reading = Reading.objects.select_related("project").filter(pk=current.subject).first()
    if reading is None:
        raise InputError("The reading has been deleted.")
    return reading


def _then(kind: str, current: Job) -> None:
    queue = Queue.LIVE if current.queue == Queue.LIVE else Queue.DEFAULT
    enqueue(kind, current.project, current.subject, user=current.created_by, queue=queue)
