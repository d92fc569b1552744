from collections.abc import Iterator

import highdicom
import numpy as np
from pydicom.sr.coding import Code

from gazemark.datasets.formats.dicom.sources import Sources, concept, short_text, tracking_of
from gazemark.datasets.rows import Row

SERIES_NUMBER = 9001
MOST_VOXELS = 2**28
"""Of all the segments of one instance together, which highdicom takes as one array."""
ALTERED_STRUCTURE = Code("49755003", "SCT", "Morphologically Altered Structure")


def segmentations(sources: Sources, labels: list[Row]) -> Iterator[highdicom.seg.Segmentation]:
    """A segment for each label. Segments may overlap, so every reader's mask is kept as it is."""
    series = sources.series
    at_once = max(1, MOST_VOXELS // (series.slices * series.rows * series.columns))
    for instance, start in enumerate(range(0, len(labels), at_once), 1):
        yield _segmentation(sources, labels[start : start + at_once], instance)


def _segmentation(sources: Sources, labels: list[Row], instance: int) -> highdicom.seg.Segmentation:
    series = sources.series
    frame_of = {index: frame for frame, index in enumerate(index for _, indices in sources.placed for index in indices)}
    pixels = np.zeros((series.slices, series.rows, series.columns, len(labels)), bool)
    for segment, label in enumerate(labels):
        box = label.outline
        for index, mask in enumerate(box.cropped(), box.slice_min):
            pixels[frame_of[index], box.y_min : box.y_max + 1, box.x_min : box.x_max + 1, segment] = mask
    segmentation = highdicom.seg.Segmentation(
        sources.images,
        pixels,
        highdicom.seg.SegmentationTypeValues.BINARY,
        [_description(number, label) for number, label in enumerate(labels, 1)],
        **sources.identity("masks", SERIES_NUMBER, instance),
    )
    # An image that is not placed in the patient must have this attribute, which highdicom leaves out.
    if not series.in_patient:
        segmentation.PatientOrientation = sources.images[0].get("PatientOrientation")
    return segmentation


def _description(number: int, label: Row) -> highdicom.seg.SegmentDescription:
    tracking_id, tracking_uid = tracking_of(label)
    by_model = label.origin == "model"
    algorithm = highdicom.AlgorithmIdentificationSequence(
        "Gazemark", Code("123110", "DCM", "Artificial Intelligence"), "1"
    )
    return highdicom.seg.SegmentDescription(
        number,
        short_text(label.finding),
        ALTERED_STRUCTURE,
        concept(label.finding, label.code),
        "SEMIAUTOMATIC" if by_model else "MANUAL",
        algorithm if by_model else None,
        tracking_uid=tracking_uid,
        tracking_id=tracking_id,
    )
