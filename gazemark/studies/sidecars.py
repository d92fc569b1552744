"""What comes with images in an import, or after them: manifests, masks and boxes."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction

from gazemark.platform.models import Project
from gazemark.platform.progress import Progress
from gazemark.studies.importing import Hints
from gazemark.studies.lookup import Match, find_images
from gazemark.studies.manifest import Row, read_manifest
from gazemark.studies.models import Outcome, Series, Study, pseudonyms_of
from gazemark.studies.names import WHOLE_SERIES, Name, NameIndex, names_of
from gazemark.studies.privacy.descriptions import Identity
from gazemark.studies.references.attaching import Attachments
from gazemark.studies.references.storing import box_part, reference_rows, save_references
from gazemark.studies.report import Report
from gazemark.studies.saving import give_patients
from gazemark.studies.sources import FileStack, Scan
from gazemark.studies.sources.files import FileError, NotAnImageError, SourceFile, UnreadableError

MODALITIES = {code: code for code in ("CT", "MR", "PT", "NM", "CR", "DX", "MG", "US", "XA", "OT")}
MODALITIES |= {"MRI": "MR", "PET": "PT"}
LINES_LISTED = 5


@dataclass
class MatchedRow:
    """A manifest's row, with the stacks of this import that it names."""

    manifest: SourceFile
    row: Row
    images: list[tuple[FileStack, int]]
    masks: list[FileStack]


class Sidecars:
    """Says which stacks are images and what is known of them; once those are stored, `apply` attaches the rest."""

    def __init__(self, project: Project, found: Scan, report: Report) -> None:
        self.project, self.found, self.report = project, found, report
        self._faults: dict[SourceFile, dict[str, list[int]]] = {}
        self._attachments = Attachments(project, report)
        self._entries = self._read_manifests()
        named_masks = {stack for entry in self._entries for stack in entry.masks}
        named_images = {stack for entry in self._entries for stack, _ in entry.images}
        rest = [stack for stack in self.found.stacks if stack not in named_masks and stack.modality != "SEG"]
        self._pairs = self._attachments.pair([stack for stack in rest if stack not in named_images], rest)
        self.images = [stack for stack in rest if stack not in self._pairs]
        self.hints = _hints(self._entries)

    def apply(self, stored: dict[FileStack, Series], progress: Progress) -> None:
        elsewhere = [entry.row.file for entry in self._entries if not entry.images]
        earlier = dict(zip(elsewhere, find_images(self.project, elsewhere), strict=True))
        pseudonyms, patients = pseudonyms_of(self.project), []
        for done, entry in enumerate(self._entries):
            progress(done / len(self._entries), "Reading manifests and masks")
            here = [
                Match(stored[stack], None if at == WHOLE_SERIES else at)
                for stack, at in entry.images
                if stack in stored
            ]
            try:
                matches = _of_one_study(here if entry.images else earlier[entry.row.file])
                if entry.row.patient:
                    patients.append((entry, matches[0].series.study, pseudonyms.patient(entry.row.patient)))
                self._attach_row(entry, matches)
            except UnreadableError as fault:
                self._faults[entry.manifest].setdefault(str(fault), []).append(entry.row.line)
        self._name_patients(patients)
        for done, (mask, targets) in enumerate(self._pairs.items()):
            progress(done / len(self._pairs), "Reading masks")
            series = [stored.get(target) if isinstance(target, FileStack) else target for target in targets]
            self._attachments.add_mask(mask, [row for row in series if row])
        self._attachments.add_segmentations(self.found.stacks)
        save_references(self._attachments.references)
        self._report_manifests()

    def _read_manifests(self) -> list[MatchedRow]:
        entries = []
        stacks = self.found.stacks if self.found.tables else []
        index = NameIndex((name, (stack, at)) for stack in stacks for name, at in names_of(stack))

        def named(table: SourceFile, cell: str) -> list[tuple[FileStack, int]]:
            beside = Name.of_file(table.location, f"../{cell}")
            return (index.find(beside) or index.find(Name.parse(cell))) if cell else []

        for table in self.found.tables:
            try:
                rows = read_manifest(table)
            except NotAnImageError as reason:
                self.report.record(table, Outcome.SKIPPED, str(reason))
            except FileError as error:
                self.report.record(table, Outcome.FAILED, error.cause)
            else:
                self._faults[table] = {}
                entries += [
                    MatchedRow(table, r, named(table, r.file), [s for s, _ in named(table, r.mask)]) for r in rows
                ]
        return entries

    def _attach_row(self, entry: MatchedRow, matches: list[Match]) -> None:
        row = entry.row
        if not (row.mask or row.corners):
            return
        series, index = _chosen(matches, row)
        label = Identity.of_patient(row.patient).removed_from(row.label)
        if entry.masks:
            if len({mask.series_key for mask in entry.masks}) > 1:
                raise UnreadableError("its mask's name fits several files")
            at = index if row.slice_min is None else row.slice_min
            for mask in (mask for mask in entry.masks if mask.modality != "SEG"):
                self._attachments.add_mask(mask, [series], at, label)
        elif row.corners:
            slices = (index, index) if row.slice_min is None else (row.slice_min, row.slice_max)
            box = box_part(row.corners, slices, series.geometry)
            self._attachments.references += reference_rows(series, [box], label)
        else:
            raise UnreadableError("its mask is not in this import")

    def _name_patients(self, wanted: list[tuple[MatchedRow, Study, str]]) -> None:
        with transaction.atomic():
            studies = Study.objects.select_related("patient").in_bulk({study.id for _, study, _ in wanted})
            named = give_patients(self.project, [(studies[study.id], name) for _, study, name in wanted])
            Study.objects.bulk_update(named, ["patient"], batch_size=200)
        for entry, study, name in wanted:
            if str(studies[study.id].patient) != name:
                self._faults[entry.manifest].setdefault("its image has another patient", []).append(entry.row.line)

    def _report_manifests(self) -> None:
        rows = Counter(entry.manifest for entry in self._entries)
        for manifest, faults in self._faults.items():
            bad = len({line for lines in faults.values() for line in lines})
            if bad:
                self.report.faulty_manifests.add(manifest)
            said = [f"{rows[manifest] - bad:,} of {rows[manifest]:,} rows used"]
            said += [f"{_listed(lines)}: {cause}" for cause, lines in faults.items()]
            outcome = Outcome.FAILED if bad == rows[manifest] > 0 else Outcome.MANIFEST
            self.report.record(manifest, outcome, "; ".join(said))


def _hints(entries: list[MatchedRow]) -> dict[FileStack, Hints]:
    """The first row that names a stack's patient, or else the last that names the stack."""
    hints: dict[FileStack, Hints] = {}
    for entry in reversed(entries):
        row, stacks = entry.row, [stack for stack, _ in entry.images]
        if len({stack.study_key for stack in stacks}) == 1:
            said = Hints(row.patient, row.study, MODALITIES.get(row.modality.upper(), ""), row.description)
            hints |= {stack: said for stack in stacks if row.patient or stack not in hints}
    return hints


def _of_one_study(matches: list[Match]) -> list[Match]:
    studies = {match.series.study_id for match in matches}
    if len(studies) != 1:
        raise UnreadableError("its file name fits several studies" if studies else "its image was not found")
    return matches


def _chosen(matches: list[Match], row: Row) -> Match:
    """The one series that a row's mask or box is on: its first phase, unless the row names another."""
    matches = [m for m in matches if row.series in (None, m.series.number) and row.phase in (None, m.series.phase)]
    if len({match.series.key for match in matches}) != 1:
        raise UnreadableError("its image has several series; add `series`" if matches else "its series was not found")
    return min(matches, key=lambda match: match.series.phase)


def _listed(lines: list[int]) -> str:
    more = f" and {len(lines) - LINES_LISTED:,} more" if len(lines) > LINES_LISTED else ""
    return f"{'lines' if len(lines) > 1 else 'line'} {', '.join(map(str, lines[:LINES_LISTED]))}{more}"
