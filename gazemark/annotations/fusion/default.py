"""The default method: dwells, image content and the reading as a whole, weighed together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from gazemark.annotations.fusion.blobs import BlobFinder
from gazemark.annotations.fusion.glances import place_glances
from gazemark.annotations.fusion.grouping import Choice, group
from gazemark.annotations.fusion.offset import Evidence, Grid, OffsetCurve, follow_offset, target_evidence
from gazemark.annotations.fusion.options import (
    correction_evidence,
    corrections_by_mention,
    gaze_option,
    reviewed_option,
    unplaced_label,
)
from gazemark.annotations.fusion.places import Explanation, explain, locate
from gazemark.annotations.fusion.timeline import Timeline
from gazemark.annotations.fusion.timing import USUAL_TIMING, fit_timing
from gazemark.annotations.fusion.windows import Window, open_window
from gazemark.annotations.label import Correction, Label
from gazemark.gaze.fixations import detect_fixations
from gazemark.gaze.recording import Recording
from gazemark.speech.words import Mention
from gazemark.studies.coordinates import Floats

HOPELESS = 7.0
"""A dwell this far behind the best in log odds is not worth a search of the image."""


@dataclass(eq=False)
class _Case:
    """What is believed of one mention so far."""

    window: Window
    explanations: dict[int, Explanation]
    """By dwell."""
    corrections: Sequence[Correction]
    fit: Floats
    """For each dwell and an unseen one, how well the image bears it out, in log odds."""
    beliefs: dict[int, Grid]
    """By track: the offset according to the rest of the reading."""

    def chances(self, timing: Floats) -> Floats:
        return softmax(self.window.scores(timing) + self.fit)


def label_by_default(
    recording: Recording, mentions: Sequence[Mention], denials: Floats, corrections: Sequence[Correction]
) -> list[Label]:
    """`denials` are the times of the negated keywords, in order."""
    timeline, finder = Timeline(recording), BlobFinder(recording)
    fixations = [detect_fixations(track.samples, track.screen) for track in recording.tracks]
    targets = [target_evidence(track) for track in recording.tracks]
    offsets = [follow_offset(track, seen)[0] for track, seen in zip(recording.tracks, targets, strict=True)]
    reviewed = corrections_by_mention(mentions, corrections)
    timing = USUAL_TIMING

    # The second pass projects the gaze without the offset, which moves it across the edges of images and viewports.
    for _ in range(2):
        glances = place_glances(recording, timeline, fixations, offsets)
        windows = (open_window(mention, glances, timing, denials, timeline, recording) for mention in mentions)
        cases = [_examine(window, timing, finder, moved) for window, moved in zip(windows, reviewed, strict=True)]
        timing = _learn_timing(cases, timing)
        offsets = [_learn_offset(cases, timing, track, seen, recording, timeline) for track, seen in enumerate(targets)]
        timing = _learn_timing(cases, timing)
    return group([_choice(case, timing, recording, timeline) for case in cases])


def _examine(window: Window, timing: Floats, finder: BlobFinder, corrections: Sequence[Correction]) -> _Case:
    scores = window.scores(timing)
    contenders = np.argsort(-scores[:-1])
    leader = scores[contenders[: window.mention.count]].min(initial=np.inf)
    explanations, fit = {}, np.zeros(len(scores))
    for index in contenders[scores[contenders] > leader - HOPELESS].tolist():
        dwell = window.dwells[index]
        explanations[index] = explain(dwell, finder.near(dwell.view, dwell.centre - dwell.removed))
        fit[index] = explanations[index].appeal
    return _Case(window, explanations, corrections, fit, {})


def _learn_timing(cases: Sequence[_Case], timing: Floats) -> Floats:
    on_finding, seconds = zip(*(case.window.lesson(case.chances(timing)) for case in cases), strict=True)
    return fit_timing([case.window.features for case in cases], on_finding, seconds)


def _learn_offset(
    cases: Sequence[_Case],
    timing: Floats,
    track: int,
    targets: Sequence[Evidence],
    recording: Recording,
    timeline: Timeline,
) -> OffsetCurve:
    """Follow one tracker's offset, and tell each case what the others say of it."""
    concerned, evidence = [], []
    for case in cases:
        own = {index: one for index, one in case.explanations.items() if one.dwell.view.track == track}
        if not own:
            continue
        chances = case.chances(timing)
        likelihoods = {index: explanation.likelihood for index, explanation in own.items()}
        time = case.window.mention.keyword.start
        if case.corrections:
            evidence.append(correction_evidence(case.window, chances, case.corrections, track, recording, timeline))
        else:
            elsewhere = max(1 - chances[list(own)].sum(), 0)
            pooled = np.tensordot(chances[list(own)], list(likelihoods.values()), 1) + elsewhere
            evidence.append(Evidence(time, pooled.astype(np.float32)))
        concerned.append((case, likelihoods))

    curve, beliefs = follow_offset(recording.tracks[track], [*evidence, *targets])
    for (case, likelihoods), belief in zip(concerned, beliefs, strict=False):
        case.beliefs[track] = belief
        for index, likelihood in likelihoods.items():
            case.fit[index] += np.log(np.vdot(belief, likelihood))
    return curve


def _choice(case: _Case, timing: Floats, recording: Recording, timeline: Timeline) -> Choice:
    mention, chances = case.window.mention, case.chances(timing)
    options = []
    for index, explanation in case.explanations.items():
        place = locate(explanation, case.beliefs[explanation.dwell.view.track])
        options.append(gaze_option(mention, explanation.dwell, place, chances[index], recording))
    unplaced = unplaced_label(case.window, recording)
    if case.corrections:
        options = [
            reviewed_option(one, len(case.corrections), options, unplaced, recording, timeline)
            for one in case.corrections
        ]
    return Choice(mention, options, unplaced, int(timeline.space_of_stack[case.window.shown.stack]))
