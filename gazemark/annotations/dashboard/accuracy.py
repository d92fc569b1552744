"""Labels against the imported reference masks and boxes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import TypedDict

from django.db.models import Exists, OuterRef

from gazemark.annotations.models import Annotation, Outline
from gazemark.annotations.outlines import dice, from_reference, holds
from gazemark.gaze.models import Reading
from gazemark.platform.models import Project
from gazemark.studies.coordinates import Voxel

SERIES_AT_ONCE = 500


class Accuracy(TypedDict):
    references: int
    found: int
    labels: int
    right: int
    masks: int
    dice: float | None


@dataclass
class Tally:
    references: int = 0
    found: int = 0
    labels: int = 0
    right: int = 0
    overlaps: list[float] = field(default_factory=list)

    def add(self, references: Sequence[Outline], labels: Sequence[tuple[Voxel, Outline | None]]) -> None:
        hits = [[reference for reference in references if holds(reference, point)] for point, _ in labels]
        self.references += len(references)
        self.found += len({reference.pk for some in hits for reference in some})
        self.labels += len(labels)
        self.right += sum(map(bool, hits))
        masks = [outline for _, outline in labels if outline and outline.has_mask]
        if true_masks := [reference for reference in references if reference.has_mask]:
            self.overlaps += [max(dice(mask, reference) for reference in true_masks) for mask in masks]

    def result(self) -> Accuracy:
        mean = fmean(self.overlaps) if self.overlaps else None
        return Accuracy(
            references=self.references,
            found=self.found,
            labels=self.labels,
            right=self.right,
            masks=len(self.overlaps),
            dice=mean,
        )


def against_references(project: Project) -> tuple[Accuracy, Accuracy]:
    """Of dictated labels as first proposed, on series that were read; and of accepted ones, on series reviewed."""
    was_read = Exists(Reading.objects.filter(series=OuterRef("pk")))
    scored = project.series.filter(Exists(project.references.filter(series=OuterRef("pk")))).annotate(read=was_read)
    proposed, accepted = Tally(), Tally()
    for series in scored.prefetch_related("references", "annotations__outline").iterator(SERIES_AT_ONCE):
        labels = list(series.annotations.all())
        references = [from_reference(reference) for reference in series.references.all()]
        if series.read:
            dictated = [label for label in labels if label.origin == Annotation.Origin.DICTATION]
            points = [label.provenance["proposed_point"] for label in dictated]
            proposed.add(references, [(Voxel(**point), None) for point in points if point])
        if any(label.status != Annotation.Status.PROPOSED for label in labels):
            kept = [label for label in labels if label.status == Annotation.Status.ACCEPTED]
            accepted.add(references, [(label.point, label.outline) for label in kept if label.point])
    return proposed.result(), accepted.result()
