"""Which series, and which slice of it, a row means."""

from collections.abc import Iterable

from gazemark.exchange.importing.rows import NewLabel
from gazemark.platform.access import ADMINS, Access
from gazemark.platform.errors import InputError
from gazemark.studies.lookup import Match, find_images
from gazemark.studies.models import Series
from gazemark.studies.names import SERIES_ID


class Images:
    def __init__(self, access: Access, names: Iterable[str]) -> None:
        distinct = list(dict.fromkeys(names))
        self._matches = dict(zip(distinct, find_images(access.project, distinct), strict=True))
        self._may_join_back = access.role in ADMINS
        self._chosen: dict[tuple[str, int | None, int | None], Match] = {}

    def find(self, label: NewLabel) -> tuple[Series, int | None]:
        """The slice is None if neither the row nor its file says which of several it is."""
        key = label.image, label.series, label.phase
        if key not in self._chosen:
            self._chosen[key] = self._choose(*key)
        series, own_slice = self._chosen[key]
        if own_slice is None:
            return series, 0 if label.slice is None and series.slices == 1 else label.slice
        # A file that was labelled alone had only a slice 0.
        if label.slice not in (None, 0, own_slice):
            raise InputError(f"That file is slice {own_slice} of its series, not slice {label.slice}.")
        return series, own_slice

    def _choose(self, image: str, number: int | None, phase: int | None) -> Match:
        matches, named = self._matches[image], f'"{image[-120:]}"'
        is_pseudonym = SERIES_ID.fullmatch(image.lower()) or any(m.series.study.name == image.upper() for m in matches)
        # Whoever may try original names can tell which study is whose, which only admins may.
        if not is_pseudonym and not self._may_join_back:
            raise InputError("Only an admin may name images by their original names. Give series ids or study names.")
        if not matches:
            raise InputError(f"{named} is no image of this project. Import the image first.")
        if len(studies := {match.series.study_id for match in matches}) > 1:
            raise InputError(f"{named} fits {len(studies)} studies. Give more of its path.")
        fitting = [m for m in matches if m.series.number is None or number in (None, m.series.number)]
        fitting = [m for m in fitting if phase in (None, m.series.phase)]
        if not fitting:
            raise InputError(f"{named} has no series with this row's `series` and `phase`.")
        if len({match.series for match in fitting}) > 1:
            raise InputError(f"{named} holds several series or phases. Say which in `series` and `phase`.")
        if len(fitting) > 1:
            raise InputError(f"{named} fits several slices. Give more of its path.")
        if fitting[0].series.held:
            raise InputError(f"{named} is held until an admin has looked at it.")
        return fitting[0]
