"""What each frame of a DICOM file is: where it lies, and what tells it from others at the same place."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydicom.dataset import Dataset
from pydicom.uid import UID

from gazemark.studies.privacy.pseudonyms import PLACEHOLDER
from gazemark.studies.sources.dicom import vendors
from gazemark.studies.sources.dicom.burned_in import hold_reason
from gazemark.studies.sources.dicom.header import DAMAGED, read_header
from gazemark.studies.sources.dicom.pixels import PixelData, pixel_data
from gazemark.studies.sources.dicom.tags import first_item, number, numbers, parse_moment, text
from gazemark.studies.sources.files import NotAnImageError, SourceFile, UnreadableError
from gazemark.studies.sources.whole_file import WholeFile
from gazemark.studies.values import Rescale

Vector = tuple[float, ...]

FUNCTIONAL_GROUPS = (
    "PlanePositionSequence",
    "PlaneOrientationSequence",
    "PixelMeasuresSequence",
    "PixelValueTransformationSequence",
    "FrameVOILUTSequence",
    "FrameContentSequence",
    "MREchoSequence",
    "MRDiffusionSequence",
    "MRImageFrameTypeSequence",
    "CTImageFrameTypeSequence",
    "CardiacSynchronizationSequence",
    "SegmentIdentificationSequence",
)


@dataclass(frozen=True, slots=True)
class SeriesFacts:
    patient: str
    study_uid: str
    series_uid: str
    frame_of_reference: str
    number: int | None
    modality: str
    description: str
    study_start: float | None


@dataclass(frozen=True, slots=True)
class Contrast:
    """What can differ between frames at one position, in the order in which phases are sorted by it."""

    image_type: str
    echo_time: float | None
    inversion_time: float | None
    b_value: float | None
    segment: float | None
    temporal_position: float | None
    acquisition: float | None
    trigger_time: float | None


@dataclass(frozen=True, eq=False, slots=True)
class Frame:
    pixels: PixelData
    index: int
    """Within its file."""
    facts: SeriesFacts
    instance: str
    instance_number: float
    shape: tuple[int, int]
    position: Vector
    orientation: Vector
    """Both are empty for an image that is not placed in the patient."""
    spacing: Vector
    """Between rows, then between columns; empty where unknown."""
    aspect: float
    thickness: float
    contrast: Contrast
    moment: float | None
    rescale: Rescale
    window: tuple[float, float] | None
    hold_reason: str
    corner: tuple[int, int] | None = None
    """The first row and column of a mosaic's tile."""

    @property
    def source(self) -> SourceFile:
        return self.pixels.source

    @property
    def compressed(self) -> bool:
        return self.pixels.syntax.is_encapsulated

    @property
    def is_localiser(self) -> bool:
        return "LOCALIZER" in self.contrast.image_type

    @property
    def identity(self) -> str:
        # Careless anonymisers give every file the same UID.
        place = ",".join(f"{value:.2f}" for value in self.position)
        frames, contrast = self.pixels.layout.number_of_frames, self.contrast
        turn = self.instance_number, contrast.echo_time, contrast.temporal_position, contrast.acquisition
        return f"{self.instance}/{self.index} of {frames}/{turn}/{self.shape}/{place}"

    def read(self) -> NDArray[Any]:
        if self.corner is None:
            return self.pixels.read(self.index)
        (top, left), (rows, columns) = self.corner, self.shape
        return self.pixels.read(0)[top : top + rows, left : left + columns].copy()


def read_frames(source: SourceFile) -> list[Frame]:
    """Raises NotAnImageError for a report, a plan, a DICOMDIR and the like."""
    header = read_header(source)
    dataset = header.dataset
    if header.pixels is None and not _should_have_pixels(dataset):
        kind = UID(text(dataset, "SOPClassUID"))
        raise NotAnImageError(
            f"DICOM without an image ({kind.name})" if kind.name != kind else "DICOM without an image"
        )
    with source.reading(DAMAGED):
        if header.pixels is None:
            raise UnreadableError("it ends before its pixels")
        pixels = pixel_data(source, header, header.pixels)
        sop_uid = text(dataset, "SOPInstanceUID") or WholeFile(source).digest
        first = _frame(_attributes(dataset, 0), pixels, 0, _facts(dataset, sop_uid), sop_uid, hold_reason(dataset))
        if mosaic := vendors.mosaic(dataset):
            return _tiles(first, mosaic)
        others = range(1, pixels.layout.number_of_frames)
        if dataset.get("PerFrameFunctionalGroupsSequence"):
            facts, reason = first.facts, first.hold_reason
            return [first, *(_frame(_attributes(dataset, i), pixels, i, facts, sop_uid, reason) for i in others)]
        return _plain_frames(first, dataset) if others else [first]


def _should_have_pixels(dataset: Dataset) -> bool:
    is_directory = "DirectoryRecordSequence" in dataset
    return not is_directory and ("Image Storage" in UID(text(dataset, "SOPClassUID")).name or "Modality" not in dataset)


def _facts(dataset: Dataset, sop_uid: str) -> SeriesFacts:
    patient, series_number = text(dataset, "PatientID"), number(dataset, "SeriesNumber")
    study_uid = text(dataset, "StudyInstanceUID")
    # Some anonymisers remove UIDs rather than replace them.
    numbered = f"{study_uid}.{series_number:.0f}" if study_uid and series_number is not None else ""
    series_uid = text(dataset, "SeriesInstanceUID") or numbered or sop_uid
    modality = text(dataset, "Modality").upper()
    facts = SeriesFacts(
        "" if PLACEHOLDER.fullmatch(patient) or not patient.strip("0") else patient,
        study_uid or series_uid,
        series_uid,
        text(dataset, "FrameOfReferenceUID") or series_uid,
        int(series_number) if series_number is not None and abs(series_number) < 2**31 else None,
        modality if re.fullmatch(r"[A-Z]{2,4}|RT[A-Z]{4,6}", modality) else "OT",
        text(dataset, "SeriesDescription") or text(dataset, "ProtocolName"),
        parse_moment(text(dataset, "StudyDate"), text(dataset, "StudyTime")),
    )
    return _shared(facts)


@lru_cache(maxsize=16)
def _shared(facts: SeriesFacts) -> SeriesFacts:
    """One object for all the files of a series."""
    return facts


def _attributes(dataset: Dataset, index: int) -> Dataset:
    """One frame's attributes, with those of an enhanced file's functional groups lifted to the top."""
    groups = [first_item(dataset, "SharedFunctionalGroupsSequence")]
    if per_frame := dataset.get("PerFrameFunctionalGroupsSequence"):
        groups.append(per_frame[index])
    items = [first_item(group, keyword) for group in groups if group is not None for keyword in FUNCTIONAL_GROUPS]
    if "ImagePositionPatient" not in dataset:
        items.append(first_item(dataset, "DetectorInformationSequence"))
    if not any(items):
        return dataset
    elements = dict(dataset.items())
    for item in filter(None, items):
        elements.update(item.items())
    return Dataset(elements, parent_encoding=dataset.original_character_set)


def _frame(dataset: Dataset, pixels: PixelData, index: int, facts: SeriesFacts, sop_uid: str, hold: str) -> Frame:
    def first(*keywords: str) -> float | None:
        return next((value for keyword in keywords if (value := number(dataset, keyword)) is not None), None)

    position = numbers(dataset, "ImagePositionPatient")
    orientation = _unit_axes(numbers(dataset, "ImageOrientationPatient"))
    spacing = _spacing(dataset)
    placed = len(position) == 3 and bool(orientation)
    ratio = numbers(dataset, "PixelAspectRatio")
    contrast = Contrast(
        (text(dataset, "FrameType") or text(dataset, "ImageType")) + text(dataset, "ComplexImageComponent"),
        first("EffectiveEchoTime", "EchoTime"),
        first("InversionTime"),
        vendors.b_value(dataset) if facts.modality == "MR" else None,
        first("ReferencedSegmentNumber"),
        first("TemporalPositionIndex", "TemporalPositionIdentifier"),
        first("FrameAcquisitionNumber", "AcquisitionNumber"),
        first("NominalCardiacTriggerDelayTime", "TriggerTime"),
    )
    rescale = Rescale(first("RescaleSlope", "DoseGridScaling") or 1.0, first("RescaleIntercept") or 0.0)
    return Frame(
        pixels,
        index,
        facts,
        sop_uid,
        instance_number=first("InstanceNumber") or 0.0,
        shape=(pixels.layout.rows, pixels.layout.columns),
        position=position if placed else (),
        orientation=orientation if placed else (),
        spacing=spacing,
        aspect=ratio[0] / ratio[1] if len(ratio) == 2 and min(ratio) > 0 else 1.0,
        thickness=abs(first("SpacingBetweenSlices") or first("SliceThickness") or 1.0),
        contrast=contrast,
        moment=_moment(dataset),
        rescale=Rescale() if pixels.colour or pixels.tables is not None else rescale,
        window=None if pixels.colour else _window(dataset),
        hold_reason=hold,
    )


@lru_cache(maxsize=64)
def _unit_axes(cosines: Vector) -> Vector:
    if len(cosines) != 6:
        return ()
    axes = np.reshape(cosines, (2, 3))
    if np.linalg.norm(np.cross(axes[0], axes[1])) < 0.5:
        return ()
    return tuple((axes / np.linalg.norm(axes, axis=1, keepdims=True)).ravel().tolist())


def _spacing(dataset: Dataset) -> Vector:
    for keyword in ("PixelSpacing", "ImagerPixelSpacing", "ImagePlanePixelSpacing", "NominalScannedPixelSpacing"):
        if (spacing := numbers(dataset, keyword)) and min(spacing) > 0:
            return spacing[0], spacing[-1]
    return ()


def _moment(dataset: Dataset) -> float | None:
    if len(stamp := text(dataset, "FrameAcquisitionDateTime") or text(dataset, "AcquisitionDateTime")) > 8:
        return parse_moment(stamp[:8], stamp[8:])
    for kind in ("Acquisition", "Content", "Series"):
        if time := text(dataset, f"{kind}Time"):
            return parse_moment(text(dataset, f"{kind}Date") or text(dataset, "StudyDate"), time)
    return None


def _window(dataset: Dataset) -> tuple[float, float] | None:
    centre, width = number(dataset, "WindowCenter"), number(dataset, "WindowWidth")
    return (centre, width) if centre is not None and width is not None and width > 0 else None


def _along(frame: Frame, distance: float) -> Vector:
    normal = np.cross(frame.orientation[:3], frame.orientation[3:])
    return tuple((frame.position + distance * normal).tolist())


def _plain_frames(first: Frame, dataset: Dataset) -> list[Frame]:
    """A multi-frame file without functional groups: a dose grid, a SPECT volume or a cine loop."""
    count = first.pixels.layout.number_of_frames
    offsets = np.array(numbers(dataset, "GridFrameOffsetVector"))
    if len(offsets) != count and "SliceVector" in dataset and (step := number(dataset, "SpacingBetweenSlices")):
        offsets = np.arange(count) * step
    if first.position and len(offsets) == count:
        return [replace(first, index=i, position=_along(first, offsets[i] - offsets[0])) for i in range(count)]
    return [replace(first, index=index, position=(), orientation=()) for index in range(count)]


def _tiles(image: Frame, mosaic: vendors.Mosaic) -> list[Frame]:
    rows, columns = image.shape[0] // mosaic.across, image.shape[1] // mosaic.across
    if not (image.position and image.spacing and rows and columns):
        raise UnreadableError("it is a Siemens mosaic whose slices cannot be placed")
    across, down = np.reshape(image.orientation, (2, 3))
    # The stated position is the corner of a slice as large as the whole mosaic, with the same centre.
    shift = across * image.spacing[1] * (image.shape[1] - columns) + down * image.spacing[0] * (image.shape[0] - rows)
    first = replace(image, shape=(rows, columns), position=tuple((image.position + shift / 2).tolist()))
    step = image.thickness * (np.sign(np.cross(across, down) @ mosaic.normal) if mosaic.normal else 1)
    corners = [(i // mosaic.across * rows, i % mosaic.across * columns) for i in range(mosaic.slices)]
    return [replace(first, index=i, position=_along(first, i * step), corner=at) for i, at in enumerate(corners)]
