"""Regions of interest, ranked by attention: step 4 of Khosravan et al."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gazemark.gaze.attention.graph import AttentionGraph, build_graph, default_radius
from gazemark.gaze.attention.path import BLINK_SECONDS, RATE, space_of, to_millimetres, trace_paths
from gazemark.gaze.recording import Recording
from gazemark.studies.coordinates import Floats, ImagePoints, Voxel
from gazemark.studies.stack import Stack

VERSION = "1"

REGION_SECONDS = 0.5
"""The least attention of a region of interest: more than one ordinary fixation."""
MOST_REGIONS = 10
APART_RADII = 2.0
"""A cluster this near to a more attended region is the rim of that region."""

PROPOSAL_SECONDS = 2.0
"""The least attention of a proposal. `benchmarks/attention_regions.py` shows what other cut-offs would give."""
MOST_PROPOSALS = 3
NAMED_RADII = 2.5
"""A region this near to a named finding is taken to be that finding."""


@dataclass(frozen=True)
class Region:
    stack: int
    """Index into the recording's stacks."""
    point: Voxel
    dwell: float
    """Seconds of gaze, over all visits."""
    interval: tuple[float, float]
    """The longest visit."""
    attention: float
    share: float
    """Its part of all the gaze on the study, from 0 to 1."""


def find_regions(recording: Recording) -> list[Region]:
    """Study by study in order of first showing, the most attended region first."""
    return [region for indices, path in trace_paths(recording) for region in regions_of(build_graph(path), indices)]


def regions_of(graph: AttentionGraph, stack_indices: Sequence[int]) -> list[Region]:
    return [
        Region(
            stack=stack_indices[graph.stack[node]],
            point=graph.voxels[node],
            dwell=float(graph.samples[node] / RATE),
            interval=longest_visit(graph, node),
            attention=float(graph.attention[node]),
            share=float(graph.samples[node] / len(graph.path)),
        )
        for node in region_nodes(graph)
    ]


def region_nodes(graph: AttentionGraph) -> list[int]:
    """The nodes that are regions of interest. The first node of a graph always is one."""
    chosen: list[int] = []
    places: dict[object, list[Floats]] = defaultdict(list)
    for node in range(len(graph)):
        if len(chosen) == MOST_REGIONS or (chosen and graph.attention[node] < REGION_SECONDS):
            break
        stack = graph.path.stacks[graph.stack[node]]
        if not _near(graph.centroids[node], places[space_of(stack)], APART_RADII, stack):
            chosen.append(node)
            places[space_of(stack)].append(graph.centroids[node])
    return chosen


def longest_visit(graph: AttentionGraph, node: int) -> tuple[float, float]:
    times = graph.path.time[graph.node == node]
    visit = max(np.split(times, np.flatnonzero(np.diff(times) > BLINK_SECONDS) + 1), key=len)
    return float(visit[0]), float(visit[-1] + 1 / RATE)


def unnamed_regions(
    regions: Iterable[Region],
    named: Iterable[tuple[int, Voxel]],
    stacks: Sequence[Stack],
    cut_off: float = PROPOSAL_SECONDS,
) -> list[Region]:
    """The regions worth a reviewer's look: long dwelt on, and not where a finding was named on any series."""
    places: dict[object, list[Floats]] = defaultdict(list)
    for index, voxel in named:
        places[space_of(stacks[index])].append(_millimetres(voxel, stacks[index]))
    counts: Counter[str] = Counter()
    proposals = []
    for region in sorted(regions, key=lambda region: -region.attention):
        stack = stacks[region.stack]
        if region.attention < cut_off or counts[stack.study_key] == MOST_PROPOSALS:
            continue
        if not _near(_millimetres(region.point, stack), places[space_of(stack)], NAMED_RADII, stack):
            counts[stack.study_key] += 1
            proposals.append(region)
    return proposals


def _millimetres(voxel: Voxel, stack: Stack) -> Floats:
    return to_millimetres(ImagePoints(np.array([voxel], float)), stack.geometry)[0]


def _near(point: Floats, others: list[Floats], radii: float, stack: Stack) -> bool:
    if not others:
        return False
    return bool(np.linalg.norm(np.array(others) - point, axis=1).min() < radii * default_radius(stack.geometry))
