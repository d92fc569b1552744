"""A TID 1500 measurement report. Its coordinates count from the corner of the first pixel."""

from typing import Any

import numpy as np
from highdicom import sr
from highdicom.seg import Segmentation
from pydicom.sr.coding import Code

from gazemark.annotations.models import NORMAL
from gazemark.datasets.formats.dicom.sources import Sources, concept, tracking_of, uid_of
from gazemark.datasets.rows import Row

SERIES_NUMBER = 9002
PROCEDURE = Code("363679005", "SCT", "Imaging procedure")
DEVICE = sr.CodedConcept("121007", "DCM", "Device")
NORMAL_CODE = "SCT:17621005"
VOLUME, CUBIC_MM = Code("118565006", "SCT", "Volume"), Code("mm3", "UCUM", "cubic millimeter")
DIAMETER, MM = Code("81827009", "SCT", "Diameter"), Code("mm", "UCUM", "millimeter")


def report(sources: Sources, labels: list[Row], masks: list[Segmentation]) -> sr.Comprehensive3DSR:
    series = sources.images[0].SeriesInstanceUID
    # ReferencedSegment.from_segmentation fails on a SEG of one segment.
    segments = {
        segment.TrackingID: sr.ReferencedSegment(
            mask.SOPClassUID,
            mask.SOPInstanceUID,
            segment.SegmentNumber,
            source_series=sr.SourceSeriesForSegmentation(series),
        )
        for mask in masks
        for segment in mask.SegmentSequence
    }
    observer = sr.ObserverContext(DEVICE, sr.DeviceObserverIdentifyingAttributes(uid_of("Gazemark"), "Gazemark"))
    content = sr.MeasurementReport(
        sr.ObservationContext(observer_device_context=observer),
        PROCEDURE,
        [_group(sources, label, segments.get(label.id)) for label in labels],
    )
    evidence = [*sources.images, *masks]
    return sr.Comprehensive3DSR(evidence, content, is_complete=True, **sources.identity("labels", SERIES_NUMBER))


def _group(sources: Sources, label: Row, segment: sr.ReferencedSegment | None) -> Any:
    tracking_id, tracking_uid = tracking_of(label)
    shared: dict[str, Any] = {
        "tracking_identifier": sr.TrackingIdentifier(tracking_uid, tracking_id),
        "finding_type": concept(label.finding, NORMAL_CODE if label.finding == NORMAL else label.code),
        "measurements": _measurements(sources, label) or None,
        "qualitative_evaluations": _evaluations(label),
    }
    if label.x is None or label.y is None:
        images = [sr.SourceImageForMeasurementGroup.from_source_image(image) for image in sources.images]
        return sr.MeasurementsAndQualitativeEvaluations(**shared, source_images=images)
    if segment is not None:
        return sr.VolumetricROIMeasurementsAndQualitativeEvaluations(**shared, referenced_segment=segment)
    if (box := label.box) is None:
        regions = [_region(sources, label.slice, "POINT", [(label.x + 0.5, label.y + 0.5)])]
    else:
        left, top, right, bottom = box.x_min, box.y_min, box.x_max + 1, box.y_max + 1
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        regions = [_region(sources, index, "POLYLINE", corners) for index in range(box.slice_min, box.slice_max + 1)]
    if len(regions) == 1:
        return sr.PlanarROIMeasurementsAndQualitativeEvaluations(**shared, referenced_region=regions[0])
    return sr.VolumetricROIMeasurementsAndQualitativeEvaluations(**shared, referenced_regions=regions)


def _region(sources: Sources, index: int, kind: str, points: Any) -> sr.ImageRegion:
    source = sr.SourceImageForRegion.from_source_image(*sources.of_slice[index])
    return sr.ImageRegion(kind, np.array(points, float), source)


def _measurements(sources: Sources, label: Row) -> list[sr.Measurement]:
    series, measurements = sources.series, []
    if label.size_mm is not None:
        measurements.append(sr.Measurement(DIAMETER, label.size_mm, MM))
    if label.mask and series.calibrated and series.slices > 1 and series.origins is None:
        volume = label.outline.cropped().sum() * np.prod(series.geometry.spacing)
        measurements.append(sr.Measurement(VOLUME, round(float(volume), 2), CUBIC_MM))
    return measurements


def _evaluations(label: Row) -> list[sr.QualitativeEvaluation]:
    stated = {
        "Review status": label.status,
        "Stated certainty": "uncertain" * label.uncertain,
        "Stated side": label.side,
        "Stated location": label.location,
        "Reading": "simulated" * label.simulated,
    }
    return [sr.QualitativeEvaluation(concept(name), concept(value)) for name, value in stated.items() if value.strip()]
