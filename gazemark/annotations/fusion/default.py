"""The default method: dwells, image content and the reading as a whole, weighed together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from gazemark.annotations.fusion.blobs import BlobFinder
from gazemark.annotations.fusion.choices import Choice
from gazemark.annotations.fusion.glances import place_glances
from gazemark.annotations.fusion.grouping import group
from gazemark.annotations.fusion.offset import Evidence, Grid, OffsetCurve, agreement, follow_offset, target_evidence
from gazemark.annotations.fusion.options import (
    correction_evidence,
    corrections_by_mention,
    gaze_option,
    plane_through,
    reviewed_option,
    unplaced_label,
)
from gazemark.annotations.fusion.places import Explanation, explain, locate
from gazemark.annotations.fusion.timeline import Timeline, studies_of
from gazemark.annotations.fusion.timing import USUAL_TIMING, fit_timing
from gazemark.annotations.fusion.windows import Window, open_window
from gazemark.annotations.label import Correction, Label
from gazemark.gaze.fixations import detect_fixations
from gazemark.gaze.recording import Recording
from gazemark.speech.words import Mention
from gazemark.studies.coordinates import Floats, Voxel

HOPELESS, SUBSTANTIAL = 7.0, 2.0
"""In log odds. A dwell far behind the best is worth a search of the image only if it could stand in for it."""
TRUST_IN_BLOBS = {1.0: 0.0, 0.5: -2.5, 0.0: -4.0}
"""Shares of a reading's findings that may show as blobs, with their log priors."""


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

    def on(self, track: int) -> list[int]:
        """The explained dwells that lie on one screen."""
        return [index for index, one in self.explanations.items() if one.dwell.view.track == track]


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
    return group([_choice(case, timing, recording, timeline) for case in cases], studies_of(recording.stacks))


def _examine(window: Window, timing: Floats, finder: BlobFinder, corrections: Sequence[Correction]) -> _Case:
    scores = window.scores(timing)
    contenders = np.argsort(-scores[:-1])
    leader = scores[contenders[: window.mention.count]].min(initial=np.inf)
    explanations, fit = {}, np.zeros(len(scores))
    for index in contenders[scores[contenders] > min(leader - HOPELESS, SUBSTANTIAL)].tolist():
        explanations[index] = explain(window.dwells[index], finder)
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
    seen = [case for case in cases if case.on(track) and not case.corrections]
    reviewed = [case for case in cases if case.on(track) and case.corrections]
    pictured = [_image_evidence(case, track, timing) for case in seen]
    known = [
        *(
            correction_evidence(c.window, c.chances(timing), c.corrections, track, recording, timeline)
            for c in reviewed
        ),
        *targets,
    ]

    def evidence(trust: float) -> list[Evidence]:
        return [*(Evidence(one.time, 1 - trust + trust * one.likelihood) for one in pictured), *known]

    # Where findings are not blobs, the blobs beside them agree on no offset, and had better be ignored.
    trust = max(TRUST_IN_BLOBS, key=lambda t: TRUST_IN_BLOBS[t] + agreement(recording.tracks[track], evidence(t)))
    curve, beliefs = follow_offset(recording.tracks[track], evidence(trust))
    for case, belief in zip([*seen, *reviewed], beliefs, strict=False):
        case.beliefs[track] = belief
        for index in case.on(track):
            case.explanations[index] = explanation = case.explanations[index].trusted(trust)
            case.fit[index] = explanation.appeal + np.log(np.vdot(belief, explanation.likelihood))
    return curve


def _image_evidence(case: _Case, track: int, timing: Floats) -> Evidence:
    chances = case.chances(timing).tolist()
    likelihood = np.float32(max(1 - sum(chances[index] for index in case.on(track)), 0))
    pooled = np.sum([chances[index] * case.explanations[index].likelihood for index in case.on(track)], axis=0)
    return Evidence(case.window.mention.keyword.start, likelihood + pooled)


def _choice(case: _Case, timing: Floats, recording: Recording, timeline: Timeline) -> Choice:
    mention, chances = case.window.mention, case.chances(timing)
    options = []
    for index, explanation in case.explanations.items():
        place = locate(explanation, case.beliefs[explanation.dwell.view.track])
        options.append(gaze_option(mention, explanation.dwell, place, chances[index], recording))
    unplaced = unplaced_label(case.window, recording)
    reviewed = [reviewed_option(correction, options, unplaced, recording, timeline) for correction in case.corrections]
    shown = plane_through(Voxel(0, 0, unplaced.shown_slice), recording.stacks[unplaced.stack].geometry)
    return Choice(mention, options, unplaced, int(timeline.space_of_stack[unplaced.stack]), shown, reviewed)
