"""Decodes one frame of a DICOM file."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import IO, Any, BinaryIO, cast

import numpy as np
from numpy.typing import NDArray
from pydicom import uid
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.pixels.processing import apply_color_lut, apply_modality_lut

from gazemark.studies import limits
from gazemark.studies.sources.dicom.codecs import decoder_for
from gazemark.studies.sources.dicom.header import UNDEFINED_LENGTH, Header, PixelElement, inflate
from gazemark.studies.sources.dicom.tags import number, text
from gazemark.studies.sources.files import SourceFile, UnreadableError
from gazemark.studies.sources.filestack import check_size


@dataclass(frozen=True, slots=True)
class Layout:
    """The Image Pixel module, under pydicom's names for its decoding options."""

    rows: int
    columns: int
    number_of_frames: int
    samples_per_pixel: int
    planar_configuration: int
    bits_allocated: int
    bits_stored: int
    pixel_representation: int
    photometric_interpretation: str


@dataclass(frozen=True, eq=False, slots=True)
class PixelData:
    source: SourceFile
    syntax: uid.UID
    element: PixelElement
    layout: Layout
    tables: Dataset | None
    """The header, kept only where a palette or a modality look-up table in it is needed."""

    @property
    def colour(self) -> bool:
        return self.layout.samples_per_pixel > 1 or self.layout.photometric_interpretation == "PALETTE COLOR"

    def read(self, index: int) -> NDArray[Any]:
        """Stored values, RGB for colour, or the output of the modality look-up table."""
        with self.source.reading("its pixels are damaged or cut short"):
            with self._open() as file:
                file.seek(self.element.offset)
                values = self._decode(file, index)
            if self.tables is not None:
                values = (apply_color_lut if self.colour else apply_modality_lut)(values, self.tables)
            return np.asarray(values[..., :3] if self.colour else values, values.dtype.newbyteorder("="))

    def _open(self) -> AbstractContextManager[IO[bytes]]:
        if self.syntax == uid.DeflatedExplicitVRLittleEndian:
            return self.source.seekable(inflate, limits.GIB)
        return self.source.seekable() if self.layout.number_of_frames > 1 else self.source.open()

    def _decode(self, file: IO[bytes], index: int) -> NDArray[Any]:
        options: Any = {name: getattr(self.layout, name) for name in Layout.__slots__}
        options |= {"pixel_keyword": self.element.keyword, "pixel_vr": self.element.vr}
        return decoder_for(self.syntax).as_array(cast(BinaryIO, file), index=index, **options)[0]


def pixel_data(source: SourceFile, header: Header, element: PixelElement) -> PixelData:
    """Checks all that can be checked without decoding."""
    dataset, syntax = header.dataset, header.syntax
    _check_syntax(syntax)
    layout = _layout(dataset)
    bits = layout.samples_per_pixel * layout.bits_allocated
    check_size(layout.number_of_frames, layout.rows, layout.columns, max(1, bits // 8), source.size)
    if not syntax.is_encapsulated:
        needed = layout.number_of_frames * layout.rows * layout.columns * bits // 8
        needed = needed * 2 // 3 if layout.photometric_interpretation == "YBR_FULL_422" else needed
        present = element.length if syntax.is_deflated else min(element.length, source.size - element.offset)
        if present < needed or element.length == UNDEFINED_LENGTH:
            raise UnreadableError("its pixels are cut short")
    has_tables = layout.photometric_interpretation == "PALETTE COLOR" or bool(dataset.get("ModalityLUTSequence"))
    if has_tables:
        dataset.file_meta = FileMetaDataset()
        dataset.file_meta.TransferSyntaxUID = syntax
        if syntax == uid.ExplicitVRBigEndian:
            _swap_palette(dataset)
    return PixelData(source, syntax, element, layout, dataset if has_tables else None)


def _swap_palette(dataset: Dataset) -> None:
    """pydicom takes a plain palette to be little-endian, whatever the file is."""
    for keyword in (f"{colour}PaletteColorLookupTableData" for colour in ("Red", "Green", "Blue")):
        if keyword in dataset:
            dataset[keyword].value = np.frombuffer(dataset[keyword].value, ">u2").astype("<u2").tobytes()


def _check_syntax(syntax: uid.UID) -> None:
    try:
        decoder_for(syntax)
    except NotImplementedError:
        name = syntax.name if syntax.name != syntax else "a private compression"
        raise UnreadableError(f"its pixels are in {name}, which is not supported") from None


def _layout(dataset: Dataset) -> Layout:
    def whole(keyword: str, default: int = 0) -> int:
        return int(number(dataset, keyword) or default)

    samples, bits = whole("SamplesPerPixel", 1), whole("BitsAllocated")
    if not bits:
        raise UnreadableError("its header does not say how its pixels are stored")
    if samples not in (1, 3) or bits not in (1, 8, 16, 32, 64):
        raise UnreadableError(f"pixels with {samples} samples of {bits} bits are not supported")
    return Layout(
        whole("Rows"),
        whole("Columns"),
        whole("NumberOfFrames", 1),
        samples,
        whole("PlanarConfiguration"),
        bits,
        whole("BitsStored", bits),
        whole("PixelRepresentation"),
        text(dataset, "PhotometricInterpretation") or ("RGB" if samples == 3 else "MONOCHROME2"),
    )
