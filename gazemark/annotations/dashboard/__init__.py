"""How a project's labelling is going. It is worked out by a job, since it visits every label."""

from typing import TypedDict

from gazemark.annotations.dashboard import accuracy, agreement, rates
from gazemark.platform.models import Project
from gazemark.platform.progress import Progress


class Figures(TypedDict):
    progress: rates.Totals
    by_reader: list[rates.Acceptance]
    by_tracker: list[rates.Acceptance]
    by_confidence: list[rates.Acceptance]
    pace: list[rates.Pace]
    proposed_accuracy: accuracy.Accuracy
    accepted_accuracy: accuracy.Accuracy
    readers: list[agreement.Agreement]
    reviewers: list[agreement.Agreement]


def figures_of(project: Project, progress: Progress) -> Figures:
    progress(0, "Comparing readers")
    readers = agreement.between_readers(project)
    progress(0.25, "Comparing reviewers")
    reviewers = agreement.between_reviewers(project)
    progress(0.5, "Scoring against the references")
    proposed, accepted = accuracy.against_references(project)
    progress(0.75, "Counting decisions")
    return Figures(
        progress=rates.totals(project),
        by_reader=rates.by_reader(project),
        by_tracker=rates.by_tracker(project),
        by_confidence=rates.by_confidence(project),
        pace=rates.pace(project),
        proposed_accuracy=proposed,
        accepted_accuracy=accepted,
        readers=readers,
        reviewers=reviewers,
    )
