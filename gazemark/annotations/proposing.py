"""Labels and attention regions are stored as proposals. Doing it again keeps whatever a person has touched."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, cast

from django.db import transaction

from gazemark.annotations.label import Correction, Label
from gazemark.annotations.matching import pair_up
from gazemark.annotations.models import Annotation
from gazemark.annotations.review.double import update_copies
from gazemark.annotations.review.queue import wait_for_turn
from gazemark.gaze.attention.regions import VERSION as ATTENTION_VERSION
from gazemark.gaze.attention.regions import Region, unnamed_regions
from gazemark.gaze.models import Reading
from gazemark.gaze.recording import Recording
from gazemark.studies.coordinates import Voxel
from gazemark.studies.models import Series

PROVENANCE_FORMAT = 1
PROPOSED_FIELDS = [
    *("series_id", "slice", "x", "y", "lps"),
    *("finding", "code", "uncertain", "side", "location", "size_mm"),
    *("time", "confidence", "words", "provenance"),
]


def corrections_of(reading: Reading, recording: Recording) -> list[Correction]:
    """Where people put or accepted dictated findings: the best evidence of the tracker's error."""
    accepted = reading.annotations.filter(origin=Annotation.Origin.DICTATION).accepted()
    return [
        Correction(cast(float, annotation.time), stack, point)
        for annotation, stack, point in _in_recording(accepted, recording)
    ]


def propose_labels(reading: Reading, recording: Recording, labels: Sequence[Label], versions: dict[str, Any]) -> None:
    """`versions` names the method and the models that made the labels."""
    _replace(reading, Annotation.Origin.DICTATION, [_dictated(reading, recording, label, versions) for label in labels])


def propose_regions(reading: Reading, recording: Recording, regions: Sequence[Region]) -> int:
    dictated = reading.annotations.filter(origin=Annotation.Origin.DICTATION)
    named = [(stack, point) for _, stack, point in _in_recording(dictated, recording)]
    unnamed = unnamed_regions(regions, named, recording.stacks)
    _replace(reading, Annotation.Origin.ATTENTION, [_dwelt_on(reading, recording, region) for region in unnamed])
    return len(unnamed)


def _in_recording(annotations: Any, recording: Recording) -> list[tuple[Annotation, int, Voxel]]:
    stacks = {cast(Series, stack).pk: index for index, stack in enumerate(recording.stacks)}
    return [(row, stacks[row.series_id], row.point) for row in annotations.placed() if row.series_id in stacks]


def _dictated(reading: Reading, recording: Recording, label: Label, versions: dict[str, Any]) -> Annotation:
    first = label.mentions[0]
    annotation = Annotation(
        series=cast(Series, recording.stacks[label.stack]),
        slice=label.shown_slice,
        **label.description,
        time=round(first.keyword.start, 3),
        confidence=round(float(label.confidence), 4),
        words=[asdict(word) | {"keyword": word.start == first.keyword.start} for word in first.sentence],
        provenance=_provenance(reading, recording.tracks[label.track].source, label.gaze_interval)
        | versions
        | {
            "mention_times": [round(mention.keyword.start, 3) for mention in label.mentions],
            "raw_point": _as_json(label.raw_point),
            "proposed_point": _as_json(label.point),
            "unplaced_because": label.unplaced_because,
        },
    )
    if label.point:
        annotation.place(label.point)
    return annotation


def _dwelt_on(reading: Reading, recording: Recording, region: Region) -> Annotation:
    track = next(view.track for view in recording.views if view.stack == region.stack)
    annotation = Annotation(
        series=cast(Series, recording.stacks[region.stack]),
        time=round(region.interval[0], 3),
        confidence=round(region.share, 4),
        provenance=_provenance(reading, recording.tracks[track].source, region.interval)
        | {
            "method": "attention",
            "method_version": ATTENTION_VERSION,
            "proposed_point": _as_json(region.point),
            "dwell": round(region.dwell, 2),
        },
    )
    annotation.place(region.point)
    return annotation


def _provenance(reading: Reading, gaze_source: str, interval: tuple[float, float]) -> dict[str, Any]:
    return {
        "format": PROVENANCE_FORMAT,
        "simulated": reading.simulated,
        "gaze_source": gaze_source,
        "gaze_interval": [round(float(seconds), 3) for seconds in interval],
        "mention_times": [],
    }


def _as_json(point: Voxel | None) -> dict[str, float] | None:
    return point and {"x": round(float(point.x), 2), "y": round(float(point.y), 2), "slice": int(point.slice)}


@transaction.atomic
def _replace(reading: Reading, origin: str, proposals: list[Annotation]) -> None:
    # Or two workers would each add the same proposals, and the queue would claim one that is about to go.
    wait_for_turn(reading.project_id)
    stored = list(reading.annotations.filter(origin=origin).select_for_update().prefetch_related("series"))
    pairs = pair_up(stored, proposals)
    added = []
    for proposal in proposals:
        old = pairs.get(proposal)
        values = {name: getattr(proposal, name) for name in PROPOSED_FIELDS}
        if old is None:
            proposal.project_id, proposal.reading, proposal.origin = reading.project_id, reading, origin
            added.append(proposal)
        elif not old.touched and any(getattr(old, name) != value for name, value in values.items()):
            Annotation.objects.filter(pk=old.pk).update(**values, revision=old.revision + 1)
            update_copies(old, values)
    Annotation.objects.bulk_create(added, batch_size=500)
    kept = set(pairs.values())
    Annotation.objects.filter(pk__in=[old.pk for old in stored if old not in kept and not old.touched]).delete()
