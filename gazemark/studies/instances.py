"""Rebuilds DICOM instances from a series' de-identified headers and its pixels."""

import io
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.filereader import read_dataset
from pydicom.uid import ExplicitVRLittleEndian, SecondaryCaptureImageStorage, generate_uid
from pydicom.valuerep import format_number_as_ds

from gazemark.studies import pixels
from gazemark.studies.models import Series


def instances(series: Series) -> Iterator[Dataset]:
    """Uncompressed. A mosaic comes back as its slices, and one phase of a multi-frame file as a file of its own."""
    return (dataset for dataset, _ in instances_with_slices(series))


def instances_with_slices(series: Series) -> Iterator[tuple[Dataset, list[int]]]:
    """Each with the slice that each of its frames is."""
    slices = defaultdict(list)
    for index, (header, frame) in enumerate(pixels.read_headers(series.folder)):
        slices[header].append((frame, index))
    for header, frames in slices.items():
        dataset = _parsed(header)
        if "MOSAIC" in (dataset.get("ImageType") or ()):
            for frame, index in frames:
                yield _with_pixels(_tile(_parsed(header), series, frame, index), series, [index]), [index]
            continue
        numbers, indices = zip(*sorted(frames), strict=True)
        if len(numbers) < len(groups := dataset.get("PerFrameFunctionalGroupsSequence") or ()):
            dataset.PerFrameFunctionalGroupsSequence = [groups[number] for number in numbers]
            dataset.SOPInstanceUID = generate_uid(entropy_srcs=[dataset.SOPInstanceUID, str(numbers)])
        yield _with_pixels(dataset, series, list(indices)), list(indices)


def _parsed(header: bytes) -> Dataset:
    return read_dataset(io.BytesIO(header), is_implicit_VR=False, is_little_endian=True)


def _tile(dataset: Dataset, series: Series, frame: int, index: int) -> Dataset:
    dataset.ImageType = [word for word in dataset.ImageType if word != "MOSAIC"]
    dataset.ImagePositionPatient = [format_number_as_ds(float(at)) for at in series.geometry.slice_origins[index]]
    dataset.SOPInstanceUID = generate_uid(entropy_srcs=[dataset.SOPInstanceUID, str(frame)])
    return dataset


def _with_pixels(dataset: Dataset, series: Series, indices: list[int]) -> Dataset:
    values = np.stack([series.stored(index, index + 1)[0] for index in indices])
    bits = 8 * values.itemsize
    dataset.Rows, dataset.Columns, dataset.SamplesPerPixel = series.rows, series.columns, series.channels
    if "NumberOfFrames" in dataset:
        dataset.NumberOfFrames = len(indices)
    if series.channels == 3:
        dataset.PhotometricInterpretation, dataset.PlanarConfiguration = "RGB", 0
    # Stored pixels have these applied.
    for element in list(dataset):
        if element.keyword == "ModalityLUTSequence" or ("PaletteColor" in element.keyword and series.channels == 3):
            del dataset[element.tag]
    if values.dtype.kind == "f":
        dataset.BitsAllocated = bits
        setattr(dataset, "FloatPixelData" if bits == 32 else "DoubleFloatPixelData", values.tobytes())
    else:
        # A palette or look-up table that has been applied may have widened the values.
        is_signed, stated = values.dtype.kind == "i", dataset.get("BitsStored") or bits
        if dataset.get("BitsAllocated") != bits or int(values.max()) >= 2 ** (stated - is_signed):
            dataset.BitsAllocated, dataset.BitsStored, dataset.HighBit = bits, bits, bits - 1
        dataset.PixelRepresentation = int(is_signed)
        dataset.add_new("PixelData", "OB" if bits == 8 else "OW", values.tobytes())
    dataset.SOPClassUID = dataset.get("SOPClassUID") or SecondaryCaptureImageStorage
    dataset.SOPInstanceUID = dataset.get("SOPInstanceUID") or generate_uid(entropy_srcs=[str(series.id), str(indices)])
    dataset.file_meta = FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
    return dataset
