"""Turns the masks of an import into references, and reports on each mask's file."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from gazemark.platform.models import Project
from gazemark.studies.coordinates import Geometry
from gazemark.studies.lookup import find_images
from gazemark.studies.models import Outcome, Reference, Series
from gazemark.studies.references import masks
from gazemark.studies.references.pairing import Pairing, in_mask_folder, mask_name
from gazemark.studies.references.storing import reference_rows
from gazemark.studies.report import Report
from gazemark.studies.sources import FileStack
from gazemark.studies.sources.files import FileError, SourceFile, UnreadableError


@dataclass
class Attachments:
    project: Project
    report: Report
    references: list[Reference] = field(default_factory=list)
    """Unsaved."""

    def pair(self, unnamed: list[FileStack], stacks: list[FileStack]) -> dict[FileStack, Sequence[FileStack | Series]]:
        """The masks that only their names give away, each with its images."""
        names = {stack: name for stack in unnamed if (name := mask_name(stack))}
        phases = Counter(stack.series_key for stack in stacks)
        volumes = [s for s in unnamed if s.format == "nifti" and s not in names and phases[s.series_key] == 1]
        pairing = Pairing(stack for stack in stacks if (names or volumes) and stack not in names)
        pairs: dict[FileStack, Sequence[FileStack | Series]] = {
            stack: images for stack, name in names.items() if (images := pairing.images_of(stack, name))
        }
        pairs |= {stack: images for stack in volumes if (images := pairing.images_labelled_by(stack))}
        alone = [stack for stack in names if stack not in pairs]
        for stack, matches in zip(alone, find_images(self.project, [names[s].stem for s in alone]), strict=True):
            series = [m.series for m in matches if sorted(m.series.geometry.shape) == sorted(stack.geometry.shape)]
            if len({row.key for row in series}) == 1:
                pairs[stack] = series[:1]
            elif in_mask_folder(stack):
                pairs[stack] = []
            else:
                note = "named like a mask, but no image goes with it; a manifest can attach it to one"
                self.report.record(stack.sources[0], Outcome.SKIPPED, note)
        return pairs

    def add_mask(self, mask: FileStack, targets: list[Series], slice_index: int | None = None, label: str = "") -> None:
        self._attach(mask.sources[0], targets, partial(_mask_parts, mask, slice_index), label)

    def add_segmentations(self, stacks: Sequence[FileStack]) -> None:
        frames = defaultdict(list)
        for frame in (frame for stack in stacks if stack.modality == "SEG" for frame in stack.slices):
            frames[frame.source].append(frame)
        for source in frames:
            from gazemark.studies.references.segmentation import Segmentation

            try:
                segmentation = Segmentation(source, frames[source])
            except FileError as error:
                self.report.record(source, Outcome.FAILED, error.cause)
                continue
            candidates = find_images(self.project, segmentation.image_uids)
            matches = next((found for found in candidates if len({match.series.key for match in found}) == 1), [])
            self._attach(source, [match.series for match in matches[:1]], segmentation.parts_on)

    def _attach(
        self,
        source: SourceFile,
        targets: list[Series],
        parts_on: Callable[[Geometry], list[masks.Part]],
        label: str = "",
    ) -> None:
        try:
            with source.reading("the mask is damaged"):
                if not targets:
                    raise UnreadableError("it is a mask, and its image is neither in this import nor in the project")
                rows = [row for series in targets for row in reference_rows(series, parts_on(series.geometry), label)]
        except FileError as error:
            self.report.record(source, Outcome.FAILED, error.cause)
        else:
            self.references += rows
            self.report.record(source, Outcome.REFERENCE, "" if rows else "it marks nothing in its image", targets[0])


def _mask_parts(mask: FileStack, slice_index: int | None, geometry: Geometry) -> list[masks.Part]:
    found = masks.parts(masks.labels_on(mask, geometry, slice_index))
    if not found and any(mask.frame(index).any() for index in range(len(mask.slices))):
        raise UnreadableError("what it marks lies outside its image")
    return found
