"""A series that arrives in parts. Stored slices never move, so a fuller series is a new row that supersedes the old."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from gazemark.studies import pixels
from gazemark.studies.models import Alias, Reference, Series
from gazemark.studies.names import WHOLE_SERIES
from gazemark.studies.placing import irregularities, stack_geometry
from gazemark.studies.references.masks import Part
from gazemark.studies.references.packing import pack, unpack_cropped
from gazemark.studies.references.storing import reference_rows
from gazemark.studies.sources.filestack import FileStack, Slice
from gazemark.studies.writing import Layout, StoredSlice

SAME_MM = 0.01


def completed(stack: FileStack, layout: Layout, earlier: Sequence[Series]) -> tuple[Layout, Series] | None:
    """The stack joined with the one earlier part of its series that it continues, and that part."""
    keys = set(layout.keys)
    current = [series for series in earlier if not series.superseded]
    overlapping = [series for series in current if not keys.isdisjoint(series.key_set)]
    candidates = overlapping or [series for series in current if series.phase == stack.phase]
    if len(candidates) != 1 or not _alike(part := candidates[0], stack) or keys >= part.key_set:
        return None
    kept = [index for index, key in enumerate(part.keys) if key not in keys]
    origins = np.vstack([layout.geometry.slice_origins, part.geometry.slice_origins[kept]])
    heights = origins @ layout.geometry.normal
    order = np.argsort(heights)
    if np.diff(heights[order]).min() <= SAME_MM:
        return None
    geometry = stack_geometry((part.rows, part.columns), layout.geometry.affine[:3, :2], origins[order], 1.0)
    # Slices that alternate with the stored ones at odd distances are another pass, not the rest of this one.
    alternations = np.count_nonzero(np.diff(order < len(keys)))
    if not overlapping and alternations > 2 and any("unevenly" in note for note in irregularities(geometry)):
        return None
    headers, part_keys = list(pixels.read_headers(part.folder)), part.keys
    slices: list[Slice | StoredSlice] = [*layout.slices, *(StoredSlice(part, i, headers[i]) for i in kept)]
    all_keys = [*layout.keys, *(part_keys[index] for index in kept)]
    return Layout(geometry, [slices[i] for i in order], [all_keys[i] for i in order]), part


def settle(new: Sequence[Series], stored: Iterable[Series]) -> list[Series]:
    """Marks series whose slices are all in fuller ones, and gives each new one a free phase.

    Returns the stored series that were marked. Nothing is saved.
    """
    by_key = defaultdict(list)
    for series in (*new, *stored):
        by_key[series.key].append(series)
    fresh, marked = {series.id for series in new}, []
    for versions in by_key.values():
        covered: set[bytes] = set()
        for series in sorted(versions, key=lambda series: -series.slices):
            series.superseded = covered >= series.key_set
            covered |= series.key_set
        marked += [series for series in versions if series.superseded and series.id not in fresh]
        taken = {series.phase for series in versions if not series.superseded and series.id not in fresh}
        for series in versions:
            if series.id in fresh and not series.superseded:
                series.phase = max(taken) + 1 if series.phase in taken else series.phase
                taken.add(series.phase)
    return marked


def inherited_aliases(old: Series, fuller: Iterable[Series]) -> list[Alias]:
    """The names of a superseded series, pointing at where its slices now are."""
    places = {
        key: (series, index) for series in fuller if series.key == old.key for index, key in enumerate(series.keys)
    }
    keys, aliases = old.keys, []
    for alias in Alias.objects.filter(series=old):
        if place := places.get(keys[max(alias.slice, 0)]):
            alias.pk, alias.series = None, place[0]
            alias.slice = WHOLE_SERIES if alias.slice == WHOLE_SERIES else place[1]
            aliases.append(alias)
    return aliases


def inherited_references(old: Series, fuller: Iterable[Series]) -> list[Reference]:
    """Unsaved copies of a superseded series' references, on the same pixels. The old keep scoring its readings."""
    copies = []
    for series in (series for series in fuller if series.key == old.key and series.key_set >= old.key_set):
        places = {key: index for index, key in enumerate(series.keys)}
        moved = [places[key] for key in old.keys]
        for reference in old.references.all():
            copies += reference_rows(series, [_moved_part(reference, moved)], reference.label)
    return copies


def _moved_part(reference: Reference, moved: Sequence[int]) -> Part:
    """A mask is empty on the slices that have come in between; a box spans them."""
    old = reference.box
    box = old._replace(slice_min=moved[old.slice_min], slice_max=moved[old.slice_max])
    if not reference.has_mask:
        return Part(reference.value, box)
    mask = np.zeros(box.shape, bool)
    places = np.array(moved[old.slice_min : old.slice_max + 1]) - box.slice_min
    mask[places] = unpack_cropped(bytes(reference.packed_mask), old)
    return Part(reference.value, box, pack(mask))


def _alike(series: Series, stack: FileStack) -> bool:
    ours, theirs = series.geometry, stack.geometry
    same_grid = ours.shape[1:] == theirs.shape[1:] and np.allclose(ours.affine[:, :2], theirs.affine[:, :2], atol=1e-4)
    same_contrast = (series.b_value, series.echo_time) == (stack.b_value, stack.echo_time)
    return ours.in_patient and theirs.in_patient and same_grid and same_contrast
