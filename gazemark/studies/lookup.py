"""Joining back: from original patient ids, file names and UIDs to the series that were made of them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from gazemark.platform.errors import InputError
from gazemark.platform.models import Project
from gazemark.studies.models import Alias, Patient, Series, SeriesQuerySet, Study, pseudonyms_of
from gazemark.studies.names import SERIES_ID, WHOLE_SERIES, Name, NameIndex
from gazemark.studies.queries import where_in


class Match(NamedTuple):
    series: Series
    slice: int | None = None


def find_images(project: Project, values: Sequence[str]) -> list[list[Match]]:
    """For each value, the series that it names: by id, study pseudonym, or original path, UID or accession number."""
    pseudonyms = pseudonyms_of(project)
    names = [Name.parse(value).keyed(pseudonyms) for value in values]
    # Stems are keyed by the project, so no other project's can match.
    aliases = where_in(Alias.objects.all(), "stem", (name.stem for name in names))
    index = NameIndex((Name(a.stem, a.extension, (*filter(None, a.folders.split("/")),)), a) for a in aliases)
    hits = [index.find(name) if value.strip() else [] for name, value in zip(names, values, strict=True)]

    ours = _series_of(project)
    ids = [value for written in values if SERIES_ID.fullmatch(value := written.strip().lower())]
    series = {row.id: row for row in where_in(ours, "id", [*(hit.series_id for found in hits for hit in found), *ids])}
    direct = defaultdict(list, {str(row.id): [row] for row in series.values()})
    studies = Study.objects.filter(project=project)
    study_names = (name for value in values if (name := value.strip().upper()).startswith("S-"))
    study_ids = [*(study.id for study in where_in(studies, "name", study_names)), *ids]
    for row in where_in(ours.filter(superseded=False), "study_id", study_ids):
        direct[str(row.study_id)].append(row)
        direct[row.study.name.lower()].append(row)

    def matches(value: str, found: list[Alias]) -> list[Match]:
        named = [Match(series[hit.series_id], None if hit.slice == WHOLE_SERIES else hit.slice) for hit in found]
        current = [match for match in named if not match.series.superseded]
        return _ordered([Match(row) for row in direct[value.strip().lower()]] or current)

    return list(map(matches, values, hits))


def look_up(project: Project, values: Sequence[str]) -> list[list[Match]]:
    """As `find_images`, and a patient's original id or pseudonym names all of that patient's series."""
    pseudonyms = pseudonyms_of(project)
    names = [(pseudonyms.patient(value), value.strip().upper()) for value in values]
    patients = where_in(Patient.objects.filter(project=project), "pseudonym", (name for pair in names for name in pair))
    by_patient = defaultdict(list)
    for series in where_in(_series_of(project).filter(superseded=False), "study__patient", patients):
        by_patient[str(series.study.patient)].append(Match(series))
    found = find_images(project, values)
    return [_ordered(images + by_patient[a] + by_patient[b]) for images, (a, b) in zip(found, names, strict=True)]


def named_series(project: Project, image: str) -> list[Series]:
    """The series of the one study that a recording's `image` names; none if it names nothing."""
    series = list(dict.fromkeys(match.series for match in find_images(project, [image])[0]))
    if len(studies := {row.study_id for row in series}) > 1:
        raise InputError(f"An image's name fits {len(studies)} studies of the project. Give more of its path.")
    return series


def _series_of(project: Project) -> SeriesQuerySet:
    return Series.objects.filter(project=project).select_related("study__patient")


def _ordered(matches: list[Match]) -> list[Match]:
    def place(match: Match) -> tuple[str, int, int, int]:
        return match.series.study.name, match.series.number or 0, match.series.phase, match.slice or 0

    return sorted(set(matches), key=place)
