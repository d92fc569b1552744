"""Stores stacks in a project in two steps: slow work on files first, then one short transaction."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING
from uuid import uuid4

import numpy as np
from django.db import transaction

from gazemark.platform.errors import InputError
from gazemark.platform.models import Project
from gazemark.platform.progress import Progress, no_progress, portion
from gazemark.studies import pixels, versions
from gazemark.studies.models import (
    SLICE_KEY_BYTES,
    PendingFolder,
    ProjectKey,
    Series,
    Study,
    pseudonyms_of,
)
from gazemark.studies.names import SERIES_ID, WHOLE_SERIES, Name, names_of
from gazemark.studies.privacy.descriptions import Identity, clean_description, sequence_in_name
from gazemark.studies.queries import where_in
from gazemark.studies.saving import Entry, save_entries
from gazemark.studies.sources import FileStack
from gazemark.studies.writing import Layout, write_pixels

if TYPE_CHECKING:
    from gazemark.studies.header_writing import HeaderWriter


@dataclass(frozen=True)
class Hints:
    """What a manifest or a recording says about images whose files do not say it themselves."""

    patient: str = ""
    study: str = ""
    modality: str = ""
    description: str = ""


class Staging:
    """Stacks whose pixels are in storage, and whose rows wait for `commit`."""

    def __init__(self, project: Project) -> None:
        self.project, self.pseudonyms = project, pseudonyms_of(project)
        self.entries: list[Entry] = []
        self.new_studies = 0
        self._known: dict[str, list[Series]] = defaultdict(list)
        self._by_fingerprint: dict[str, Series] = {}
        self._written: list[Series] = []
        self._pending = PendingFolder(path=f"projects/{project.id}/series/{uuid4().hex}")
        self._committed = self._durable = False
        self._header_writer = lru_cache(maxsize=1)(self._new_header_writer)

    def look_for(self, stacks: Sequence[FileStack]) -> None:
        """Fetches at once what `add` will compare these stacks with."""
        keys = {self._series_key(stack) for stack in stacks} - self._known.keys()
        self._known.update({key: [] for key in keys})
        for series in where_in(Series.objects.all(), "key", keys):
            self._known[series.key].append(series)
            self._by_fingerprint[series.fingerprint] = series

    def add(self, stack: FileStack, hints: Hints, progress: Progress, exact: bool = True) -> None:
        """Unless it must be stored `exact`ly, a stack is joined with what earlier imports brought of its series."""
        self.look_for([stack])
        series_key = self._series_key(stack)
        earlier = self._known[series_key]
        keys = [self.pseudonyms.digest("slice", series_key, i.identity)[:SLICE_KEY_BYTES] for i in stack.slices]
        layout, part = Layout(stack.geometry, stack.slices, keys), None
        found = self._by_fingerprint.get(self._fingerprint(keys)) or self._exported(stack)
        if not (found or exact):
            found = next((series for series in earlier if series.key_set.issuperset(keys)), None)
        if not (found or exact) and (joined := versions.completed(stack, layout, earlier)):
            layout, part = joined
            found = self._by_fingerprint.get(self._fingerprint(layout.keys))

        patient = stack.patient or hints.patient
        study_key = stack.study_key if stack.format == "dicom" else hints.study or series_key
        owner = stack.patient if stack.format == "dicom" or not hints.study else hints.patient
        study = Study(project=self.project, name=self.pseudonyms.study(owner, study_key))
        entry = Entry(found or Series(), not found, study, self.pseudonyms.patient(patient) if patient else "")
        entry.names = list(names_of(stack))
        if not found:
            self._write(entry, stack, layout, hints, progress)
            if part and part.held:
                entry.series.held, entry.series.hold_reason = True, part.hold_reason
            self._by_fingerprint[entry.series.fingerprint] = entry.series
        if (stored_keys := entry.series.keys) != keys and len(stored_keys) > len(keys):
            places = {key: index for index, key in enumerate(stored_keys)}
            entry.names = [(name, at if at == WHOLE_SERIES else places[keys[at]]) for name, at in entry.names]
        self.entries.append(entry)

    def commit(self) -> list[Series]:
        """The series of each stack, in order. Call it once, inside your own transaction if you have one."""
        for entry in self.entries:
            entry.names = [(name.keyed(self.pseudonyms), at) for name, at in entry.names]
        with transaction.atomic():
            # Imports into one project take turns here, so none can add what another just has.
            ProjectKey.objects.select_for_update().get(project=self.project)
            if self._written and not PendingFolder.objects.filter(id=self._pending.id).delete()[0]:
                raise InputError("The import stood still for a day and was given up. Start it again.")
            self.new_studies = save_entries(self.project, self.entries)
            transaction.on_commit(lambda: setattr(self, "_durable", True))
        self._committed = True
        return [entry.series for entry in self.entries]

    def clean_up(self, failed: bool) -> None:
        """Removes the files of every series that did not get its row."""
        saved = self._durable or (self._committed and not failed)
        kept = {entry.series.id for entry in self.entries} if saved else set()
        unused = [series.folder for series in self._written if series.id not in kept]
        for folder in unused if len(unused) < len(self._written) else [self._pending.path]:
            pixels.delete_folder(folder)

    def _series_key(self, stack: FileStack) -> str:
        if stack.format == "dicom":
            return self.pseudonyms.key("series", stack.patient.casefold(), stack.study_key, stack.series_key)
        return self.pseudonyms.key("file", stack.slices[0].instance)

    def _fingerprint(self, keys: Sequence[bytes]) -> str:
        return self.pseudonyms.key("stack", b"".join(keys).hex())

    def _exported(self, stack: FileStack) -> Series | None:
        """An export is named after its series, and de-identifying it again would make a stranger of it."""
        name = Name.of_file(stack.slices[0].source.location)
        ids = [part for part in (name.stem, *name.folders[:1]) if SERIES_ID.fullmatch(part)]
        for series in Series.objects.filter(project=self.project, id__in=ids) if ids else ():
            frames = range(series.slices) if series.geometry.shape == stack.geometry.shape else None
            if frames and all(np.array_equal(series.frame(i), stack.frame(i), equal_nan=True) for i in frames):
                return series
        return None

    def _new_header_writer(self, patient: str, study_uid: str, series_uid: str) -> "HeaderWriter":
        # pydicom takes a quarter of a second to load, which pictures should not pay.
        from gazemark.studies.header_writing import HeaderWriter

        return HeaderWriter(self.pseudonyms, patient, study_uid)

    def _write(self, entry: Entry, stack: FileStack, layout: Layout, hints: Hints, progress: Progress) -> None:
        series = entry.series
        series.project, series.key, series.slice_keys = self.project, self._series_key(stack), b"".join(layout.keys)
        series.fingerprint = self._fingerprint(layout.keys)
        for name in ("format", "number", "phase", "b_value", "echo_time", "seconds", "calibrated", "inverted"):
            setattr(series, name, getattr(stack, name))
        series.held, series.hold_reason = bool(stack.hold_reason), stack.hold_reason
        if not self._written:
            self._pending.save()
        series.folder = f"{self._pending.path}/{series.id}"
        self._written.append(series)
        write_pixels(series, stack, layout, progress)
        if stack.format == "dicom":
            writer = self._header_writer(stack.patient or hints.patient, stack.study_key, stack.series_key)
            particulars = writer.write(series.folder, stack, layout)
            series.modality, series.description = stack.modality, particulars.description
            series.frame_of_reference = self.pseudonyms.uid(stack.frame_of_reference)
            entry.study.description = particulars.study_description
            entry.study.shifted_day = particulars.shifted_day if stack.patient else None
            if particulars.accession:
                entry.names.append((Name.parse(particulars.accession), WHOLE_SERIES))
        else:
            file_name = stack.slices[0].source.name.rpartition("/")[2]
            series.modality = hints.modality or stack.modality
            described = clean_description(hints.description, Identity.of_patient(hints.patient))
            series.description = described or sequence_in_name(file_name)
            series.frame_of_reference = self.pseudonyms.uid(entry.study.name if series.in_patient else series.key)


@contextmanager
def staging(project: Project) -> Iterator[Staging]:
    """No file is left in storage unless its row was committed."""
    staged, failed = Staging(project), True
    try:
        yield staged
        failed = False
    finally:
        staged.clean_up(failed)


@contextmanager
def stage_stacks(
    project: Project,
    stacks: Sequence[FileStack],
    patients: Sequence[str | None] | None = None,
    progress: Progress = no_progress,
) -> Iterator[Staging]:
    """All or nothing, each with exactly its slices. Enter it outside any transaction, and call `commit` inside it.

    `patients` gives original ids for the stacks whose files name none.
    """
    with staging(project) as staged:
        staged.look_for(stacks)
        for index, (stack, patient) in enumerate(zip(stacks, patients or [""] * len(stacks), strict=True)):
            staged.add(stack, Hints(patient or ""), portion(progress, index / len(stacks), (index + 1) / len(stacks)))
        yield staged
