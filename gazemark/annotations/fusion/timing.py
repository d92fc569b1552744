"""When, around a mention, this reader's eyes are on the finding.

It is a logistic model of the time from the keyword, from the sentence's start and from any denial. It starts from a
broad profile and is fitted to each reading's own labels, so a long reading reveals how far the eyes lead the voice.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from gazemark.speech.words import Mention
from gazemark.studies.coordinates import Floats

BEFORE_S, AFTER_S = 8.0, 3.5
"""The window about the keyword's start."""
LONGEST_OPENING_S = 6.0
"""Words further back than this are not taken as the same sentence, since recognisers miss full stops."""

_USUAL = {-8: 0.04, -5: 0.1, -3.5: 0.35, -2.5: 0.55, -1: 0.65, 0: 0.55, 0.6: 0.35, 1.5: 0.15, 3.5: 0.06}
_FROM_KEYWORD = np.arange(-BEFORE_S, AFTER_S + 0.1, 0.5)
_FROM_SENTENCE = np.arange(-5, 5.1, 1.0)
USUAL_TIMING = np.concatenate(
    [np.interp(_FROM_KEYWORD, [*_USUAL], logit([*_USUAL.values()])), np.zeros(len(_FROM_SENTENCE)), [-0.5]]
)
STIFFNESS = 3.0
"""Seconds of gaze at one time from the keyword that weigh about as much as the usual profile."""

Features = NDArray[np.float32]


def sentence_start(mention: Mention) -> float:
    keyword = mention.keyword.start
    return min((word.start for word in mention.sentence if word.start > keyword - LONGEST_OPENING_S), default=keyword)


def timing_features(time: Floats, mention: Mention, denials: Floats) -> Features:
    """A row for each time. Times a timing, it gives the log odds that the eyes are on the finding."""
    keyword = mention.keyword.start
    near = denials[slice(*np.searchsorted(denials, [keyword - BEFORE_S, keyword + AFTER_S + 3]))]
    denying = np.exp(-(((time[:, None] - near + 1) / 1.5) ** 2)).max(axis=1, initial=0)
    columns = [_tents(time - keyword, _FROM_KEYWORD), _tents(time - sentence_start(mention), _FROM_SENTENCE), denying]
    return np.column_stack(columns).astype(np.float32)


def fit_timing(features: Sequence[Features], on_finding: Sequence[Floats], seconds: Sequence[Floats]) -> Floats:
    """Logistic regression by Newton's method, drawn towards the usual timing."""
    rows, wanted, weights = np.concatenate(features), np.concatenate(on_finding), np.concatenate(seconds)
    timing = USUAL_TIMING
    for _ in range(4):
        chance = expit(rows @ timing.astype(np.float32))
        slope = (weights * (wanted - chance)).astype(np.float32) @ rows - STIFFNESS * (timing - USUAL_TIMING)
        curvature = (rows.T * (weights * chance * (1 - chance)).astype(np.float32)) @ rows
        timing = timing + np.linalg.solve(curvature + STIFFNESS * np.eye(len(timing)), slope)
    return timing


def _tents(values: Floats, knots: Floats) -> Floats:
    """The weights that interpolate linearly between evenly spaced knots."""
    return np.maximum(1 - np.abs(np.clip(values, knots[0], knots[-1])[:, None] - knots) / (knots[1] - knots[0]), 0)
