"""Where a dwell's finding lies, given the blobs near it and what is known of the tracker's offset."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from gazemark.annotations.fusion.blobs import BlobFinder, Blobs
from gazemark.annotations.fusion.dwells import SCATTER_MM, Dwell
from gazemark.annotations.fusion.offset import AXIS, Grid, bells, mixture
from gazemark.studies.coordinates import Floats

SHARPNESS = 11.0
"""A blob's log odds of being a finding grow by this with each unit of strength."""
PLAIN_STRENGTH = 0.6
"""The strength at which a blob of 15 mm radius is as likely to be the finding as something that no blob shows."""
UNSEEN_SHARE = 0.1
"""Findings that are not the blob beside them, however strong it is."""
REACH_MM = 14.0
"""How far from the gaze a blob is expected before the offset is known."""
APPEAL = 0.55
"""How much of its blobs' log odds a dwell gains over its rivals."""
BLOB_AIR_PENALTY, DWELL_AIR_PENALTY, MOST_AIR_PENALTY = 6.0, 14.0, 3.5
"""Log odds against lying at the body's edge, where skin and fat draw the eye and make blobs."""
OUTLINE_STRENGTH = 0.85
"""A blob this strong is taken to be one thing."""
OUTLINE_SLACK = 1.3
"""Its true radius may lie between two of those that were searched."""


@dataclass(frozen=True, eq=False)
class Explanation:
    """The finding is one of the blobs or none of them. Each blob implies an offset."""

    dwell: Dwell
    blobs: Blobs
    weights: Floats
    unseen: float
    blob_variance: Floats
    appeal: float

    def trusted(self, trust: float) -> "Explanation":
        """For a reading in which only this share of the findings show as blobs."""
        return replace(
            self, weights=trust * self.weights, unseen=1 - trust + trust * self.unseen, appeal=trust * self.appeal
        )

    @property
    def offsets(self) -> Floats:
        return self.dwell.centre - self.blobs.centre

    @property
    def likelihood(self) -> Grid:
        """Of each offset; about 1 on average."""
        return mixture(self.weights, self.offsets, self.dwell.variance + self.blob_variance) + np.float32(self.unseen)


@dataclass(frozen=True, eq=False)
class Place:
    """In millimetres on the screen of the dwell's view."""

    centre: Floats
    radius: float
    inside: float
    """The chance that the centre lies in the finding, if the dwell is the right one."""
    blob_centre: Floats
    blob_radius: float
    """Of the largest plain blob that holds the centre, or 0. The eyes may have rested on only a part of it."""


def explain(dwell: Dwell, finder: BlobFinder) -> Explanation:
    looked_at = dwell.centre - dwell.removed
    blobs = finder.near(dwell.view, looked_at)
    air = finder.air_near(dwell.view, np.vstack([looked_at, blobs.centre]))
    blob_variance = 4 + (0.28 * blobs.radius) ** 2
    expected_spread = np.hypot(SCATTER_MM, 0.45 * blobs.radius)
    # Chance makes small blobs far more often than large ones.
    odds = (
        np.exp(SHARPNESS * (blobs.strength - PLAIN_STRENGTH) - BLOB_AIR_PENALTY * air[1:]) * (blobs.radius / 15) ** 2.5
    )
    odds *= np.exp(-0.5 * (np.log(expected_spread / dwell.spread) / 0.45) ** 2)

    reach = REACH_MM**2 + blob_variance
    distance = np.sum((looked_at - blobs.centre) ** 2, axis=1)
    total = 1 + odds @ (np.exp(-distance / (2 * reach)) * REACH_MM**2 / reach)
    weights = (1 - UNSEEN_SHARE) * odds / total * 2 * np.pi * REACH_MM**2
    # A far blob, however strong, must not drag the offset along.
    weights = np.minimum(weights, 6 * 2 * np.pi * REACH_MM**2)
    unseen = UNSEEN_SHARE + (1 - UNSEEN_SHARE) / total
    appeal = APPEAL * min(np.log(total), 6) - min(DWELL_AIR_PENALTY * air[0], MOST_AIR_PENALTY)
    return Explanation(dwell, blobs, weights, unseen, blob_variance, appeal)


def locate(explanation: Explanation, belief: Grid) -> Place:
    """The point likeliest to lie inside the finding."""
    dwell, blobs = explanation.dwell, explanation.blobs
    across, down = bells(explanation.offsets, dwell.variance + explanation.blob_variance)
    across, down = np.vstack([across, np.ones(len(AXIS))]), np.vstack([down, np.ones(len(AXIS))])
    along_x, along_y = across * (down @ belief.T) + 1e-300, down * (across @ belief) + 1e-300
    fit = along_x.sum(axis=1)
    offsets = np.column_stack([along_x @ AXIS, along_y @ AXIS]) / fit[:, None]
    doubt = np.maximum(((along_x + along_y) @ AXIS**2 / fit - np.sum(offsets**2, axis=1)) / 2, 0)

    chances = np.append(explanation.weights, explanation.unseen) * fit
    chances /= chances.sum()
    trust = np.append(dwell.variance / (dwell.variance + explanation.blob_variance), 0)
    centres = trust[:, None] * np.vstack([blobs.centre, [0, 0]]) + (1 - trust[:, None]) * (dwell.centre - offsets)
    errors = np.sqrt((1 - trust) * dwell.variance + (1 - trust) ** 2 * doubt)
    radii = np.append(blobs.radius, 1.6 * dwell.spread)

    tried = np.vstack([centres[chances > 0.03], chances @ centres])
    tried = np.vstack([tried, (tried[:-1] + tried[-1]) / 2])
    away = tried[:, None] - centres
    within = ndtr((radii[:, None] - away) / errors[:, None]) - ndtr((-radii[:, None] - away) / errors[:, None])
    hits = within.prod(axis=2) * chances
    best = np.argmax(hits.sum(axis=1))
    inside = float(hits[best].sum())
    return Place(tried[best], float(hits[best] @ radii) / inside, inside, *_blob_around(tried[best], blobs))


def _blob_around(point: Floats, blobs: Blobs) -> tuple[Floats, float]:
    radii = OUTLINE_SLACK * blobs.radius
    around = np.flatnonzero((blobs.strength > OUTLINE_STRENGTH) & (np.hypot(*(blobs.centre - point).T) < radii))
    if not len(around):
        return point, 0.0
    largest = around[np.argmax(radii[around])]
    return blobs.centre[largest], float(radii[largest])
