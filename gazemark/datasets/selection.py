"""Which labels a dataset takes, and how each of the others in their studies stands to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, Value, When

from gazemark.annotations.models import NORMAL, Annotation
from gazemark.platform.models import Project
from gazemark.studies.models import Study, StudyQuerySet

ACCEPTED, PROPOSED = Q(status=Annotation.Status.ACCEPTED), Q(status=Annotation.Status.PROPOSED)
MARK = Q(finding=NORMAL)
FINDING = (ACCEPTED | PROPOSED) & ~Q(finding__in=["", NORMAL])
"""A region that nobody has named is no finding."""


class Standing(StrEnum):
    INCLUDED = "included"
    HELD = "held"
    """Selected, but on a series that only admins may see."""
    CONTRADICTED = "contradicted"
    """A selected normal mark on a study that also has a finding."""
    UNREVIEWED = "unreviewed"
    FILTERED = "filtered"
    """An accepted finding of a wanted kind, which another part of the filter leaves out."""


@dataclass(frozen=True)
class Selection:
    """An empty list allows everything."""

    findings: Sequence[str] = ()
    origins: Sequence[str] = ()
    readers: Sequence[str] = ()
    studies: Sequence[str] = ()
    modalities: Sequence[str] = ()
    min_confidence: float = 0
    proposed: bool = False
    negatives: bool = True
    simulated: bool = True

    @property
    def condition(self) -> Q:
        wanted = FINDING & _among(finding=self.findings, origin=self.origins)
        if self.min_confidence:
            wanted &= Q(confidence__gte=self.min_confidence)
        if self.negatives:
            wanted |= MARK & (ACCEPTED | PROPOSED & Q(origin=Annotation.Origin.PERSON))
        if not self.proposed:
            wanted &= ACCEPTED
        if not self.simulated:
            wanted &= Q(reading=None) | Q(reading__simulated=False)
        return wanted & _among(
            reading__reader=self.readers, series__study=self.studies, series__modality=self.modalities
        )

    def labels(self, project: Project, with_bystanders: bool = False) -> QuerySet[Any]:
        """With their `standing`. Bystanders are the other findings in the same studies, which are no background."""
        wanted = selected = self.condition
        if with_bystanders:
            studies = Annotation.objects.filter(selected, project=project).values("series__study")
            bystanders = FINDING & (PROPOSED | Q(finding__in=self.findings)) if self.findings else FINDING
            wanted = (selected | bystanders) & Q(series__study__in=studies)
        findings = Annotation.objects.filter(FINDING, series__study=OuterRef("series__study"))
        standing = Case(
            When(selected & Q(series__held=True), Value(Standing.HELD.value)),
            When(MARK & Exists(findings), Value(Standing.CONTRADICTED.value)),
            When(selected, Value(Standing.INCLUDED.value)),
            When(PROPOSED, Value(Standing.UNREVIEWED.value)),
            default=Value(Standing.FILTERED.value),
        )
        return Annotation.objects.filter(wanted, project=project).annotate(standing=standing)

    def included(self, project: Project) -> QuerySet[Any]:
        return self.labels(project).filter(standing=Standing.INCLUDED.value)

    def studies_in(self, project: Project) -> StudyQuerySet:
        return Study.objects.filter(id__in=self.included(project).values("series__study"))


def preview(project: Project, selection: Selection) -> dict[str, Any]:
    """What a version would hold if it were made now, and what its maker must know first."""
    studies = selection.studies_in(project)
    counts = selection.included(project).aggregate(
        labels=Count("id", filter=~MARK), negatives=Count("series__study", filter=MARK, distinct=True)
    )
    known = Annotation.objects.filter(FINDING, project=project).values_list("finding", flat=True)
    return {
        **counts,
        **studies.totals(),
        "patient_warning": studies.patient_warning(),
        "known_findings": list(known.order_by("finding").distinct()[:500]),
    }


def _among(**allowed: Sequence[str]) -> Q:
    return Q(**{f"{name}__in": values for name, values in allowed.items() if values})
