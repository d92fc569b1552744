"""DICOM SEG, binary, fractional or label map."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gazemark.studies.coordinates import Geometry, PatientPoints, patient_to_image
from gazemark.studies.placing import stack_geometry
from gazemark.studies.privacy.descriptions import clean_description
from gazemark.studies.privacy.profile import identity_in
from gazemark.studies.references.masks import Part, parts, sample
from gazemark.studies.sources.dicom.frames import Frame
from gazemark.studies.sources.dicom.header import DAMAGED, read_header
from gazemark.studies.sources.dicom.tags import first_item, number, text
from gazemark.studies.sources.files import SourceFile, UnreadableError
from gazemark.studies.sources.filestack import Slice


class Segmentation:
    def __init__(self, source: SourceFile, frames: Sequence[Slice]) -> None:
        self._frames = sorted((frame for frame in frames if isinstance(frame, Frame)), key=lambda frame: frame.index)
        with source.reading(DAMAGED):
            dataset = read_header(source).dataset
            identity = identity_in(dataset)
            self._labels = {
                int(number(segment, "SegmentNumber") or 0): clean_description(text(segment, "SegmentLabel"), identity)
                for segment in dataset.get("SegmentSequence", [])
            }
            is_fractional = text(dataset, "SegmentationType") == "FRACTIONAL"
            self._threshold = (number(dataset, "MaximumFractionalValue") or 255) / 2 if is_fractional else 0
            self.image_uids: list[str] = []
            """What it was drawn on, the most exact first: an image, then its series."""
            if (series := first_item(dataset, "ReferencedSeriesSequence")) is not None:
                image = first_item(series, "ReferencedInstanceSequence")
                self.image_uids += [] if image is None else [text(image, "ReferencedSOPInstanceUID")]
                self.image_uids.append(text(series, "SeriesInstanceUID"))

    def parts_on(self, geometry: Geometry) -> list[Part]:
        return [replace(part, label=self._labels.get(part.value or 0, "")) for part in parts(self._labels_on(geometry))]

    def _labels_on(self, geometry: Geometry) -> Iterator[tuple[int, NDArray[Any]]]:
        for frame in self._frames:
            values = frame.read()
            if frame.contrast.segment is not None:
                values = (values > self._threshold) * np.uint16(frame.contrast.segment)
            if not (frame.position and frame.spacing and geometry.in_patient):
                if geometry.shape != (1, *frame.shape):
                    raise UnreadableError("it has no positions, and is not the size of its image")
                yield 0, values
            elif values.any():
                yield from _placed(frame, values, geometry)


def _placed(frame: Frame, values: NDArray[Any], geometry: Geometry) -> Iterator[tuple[int, NDArray[Any]]]:
    axes = np.reshape(frame.orientation, (2, 3)).T * frame.spacing[::-1]
    position = np.array([frame.position])
    slab = stack_geometry(frame.shape, axes, position, frame.thickness)
    indices: Sequence[int] = range(geometry.shape[0])
    if abs(slab.normal @ geometry.normal) > 0.9999:
        distances = np.abs((geometry.slice_origins - position) @ geometry.normal)
        nearest = round(patient_to_image(PatientPoints(position), geometry)[0, 2])
        # A frame drawn on a slice is that slice alone, however thick the two say they are.
        on_a_slice = 0 <= nearest < geometry.shape[0] and distances[nearest] < 0.05
        coarser = frame.thickness > 2.02 * geometry.spacing[0]
        indices = [nearest] if on_a_slice and not coarser else np.flatnonzero(distances <= frame.thickness / 2).tolist()
    for index in indices:
        yield index, sample(values[None], slab, geometry, index)
