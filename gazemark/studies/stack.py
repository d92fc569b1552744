from typing import Any, Protocol

from numpy.typing import NDArray

from gazemark.studies.coordinates import Geometry


class Stack(Protocol):
    """The ordered slices of one phase of one series, in files or in a project. A picture is a stack of one."""

    @property
    def geometry(self) -> Geometry: ...

    @property
    def study_key(self) -> str:
        """Equal for the stacks of one study."""

    @property
    def frame_of_reference(self) -> str:
        """Equal for stacks whose patient coordinates can be compared."""

    @property
    def number(self) -> int | None:
        """The DICOM SeriesNumber."""

    @property
    def phase(self) -> int: ...

    @property
    def modality(self) -> str: ...

    def frame(self, index: int) -> NDArray[Any]:
        """One slice after rescaling: (rows, columns), or (rows, columns, 3) for colour."""
