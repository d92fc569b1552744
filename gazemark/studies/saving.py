"""Saves the rows of series whose pixels are in storage, with their studies, patients and names."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from gazemark.platform.models import Project
from gazemark.studies import versions
from gazemark.studies.models import Alias, Patient, Reference, Series, Study
from gazemark.studies.names import Name
from gazemark.studies.queries import where_in


@dataclass
class Entry:
    series: Series
    is_new: bool
    study: Study
    """Unsaved: what to create if there is none of that name."""
    patient: str
    """The pseudonym, or empty."""
    names: list[tuple[Name, int]] = field(default_factory=list)


def save_entries(project: Project, entries: Sequence[Entry]) -> int:
    """Returns the number of new studies. The names must be keyed, and the project's key locked."""
    stored = list(where_in(Series.objects.all(), "key", (entry.series.key for entry in entries)))
    by_fingerprint = {series.fingerprint: series for series in stored}
    for entry in entries:
        if entry.series.fingerprint in by_fingerprint:
            entry.series, entry.is_new = by_fingerprint[entry.series.fingerprint], False
    new_studies = _save_studies(project, entries)

    new = [entry.series for entry in entries if entry.is_new]
    superseded = versions.settle(new, [series for series in stored if not series.superseded])
    Series.objects.bulk_create(new, batch_size=500)
    Series.objects.bulk_update(superseded, ["superseded"])

    aliases = [
        Alias(series=entry.series, stem=name.stem, extension=name.extension, folders="/".join(name.folders), slice=at)
        for entry in entries
        for name, at in entry.names
    ]
    aliases += [alias for old in superseded for alias in versions.inherited_aliases(old, new)]
    Alias.objects.bulk_create(aliases, batch_size=2000, ignore_conflicts=True)
    references = [reference for old in superseded for reference in versions.inherited_references(old, new)]
    Reference.objects.bulk_create(references, batch_size=500, ignore_conflicts=True)
    return new_studies


def give_patients(project: Project, wanted: Sequence[tuple[Study, str]]) -> list[Study]:
    """Gives each study that has no patient the one with that pseudonym. Returns those studies, not yet saved."""
    open_studies = {study.id: (study, name) for study, name in reversed(wanted) if name and study.patient_id is None}
    names = {name for _, name in open_studies.values()}
    Patient.objects.bulk_create([Patient(project=project, pseudonym=name) for name in names], ignore_conflicts=True)
    patients = {row.pseudonym: row for row in where_in(Patient.objects.filter(project=project), "pseudonym", names)}
    for study, name in open_studies.values():
        study.patient = patients[name]
    return [study for study, _ in open_studies.values()]


def _save_studies(project: Project, entries: Sequence[Entry]) -> int:
    """Leaves the series of one study sharing one Study object."""
    new = [entry for entry in entries if entry.is_new]
    ours = Study.objects.filter(project=project)
    by_name = {study.name: study for study in where_in(ours, "name", (entry.study.name for entry in new))}
    created = {}
    for entry in new:
        if entry.study.name not in by_name:
            by_name[entry.study.name] = created[entry.study.id] = entry.study
        entry.series.study = by_name[entry.study.name]
    old_ids = {entry.series.study_id for entry in entries} - created.keys()
    by_id = {study.id: study for study in where_in(ours, "id", old_ids)} | created
    for entry in entries:
        entry.series.study = by_id[entry.series.study_id]
    named = give_patients(project, [(entry.series.study, entry.patient) for entry in entries])
    Study.objects.bulk_create(created.values(), batch_size=1000)
    Study.objects.bulk_update([study for study in named if study.id in old_ids], ["patient"], batch_size=200)
    return len(created)
