"""Splits parallel frames that share positions into phases, each of which has a position at most once."""

import math
from collections import Counter, defaultdict
from dataclasses import fields
from itertools import pairwise

import numpy as np

from gazemark.studies.sources.dicom.frames import Contrast, Frame

SAME_PLACE_MM = 0.01


def split_phases(frames: list[Frame]) -> list[list[Frame]]:
    """Phases in order of contrast and time, each with its frames in order along the normal."""
    normal = np.cross(frames[0].orientation[:3], frames[0].orientation[3:])
    heights = dict(zip(frames, (np.array([frame.position for frame in frames]) @ normal).tolist(), strict=True))
    ordered = sorted(frames, key=heights.__getitem__)
    places = {ordered[0]: 0}
    for below, frame in pairwise(ordered):
        places[frame] = places[below] + (heights[frame] - heights[below] > SAME_PLACE_MM)
    phases = _split(ordered, places)
    if all(_is_even(phase, heights) for phase in phases):
        return phases
    return _shifted_passes(ordered, heights) or phases


def _depth(frames: list[Frame], places: dict[Frame, int]) -> int:
    return max(Counter(places[frame] for frame in frames).values())


def _grouped(frames: list[Frame], attribute: str) -> list[list[Frame]]:
    groups = defaultdict(list)
    for frame in frames:
        groups[getattr(frame.contrast, attribute)].append(frame)
    if attribute == "image_type":
        return sorted(groups.values(), key=lambda group: min((f.instance_number, f.index) for f in group))
    return [groups[value] for value in sorted(groups, key=lambda value: -math.inf if value is None else value)]


def _split(frames: list[Frame], places: dict[Frame, int]) -> list[list[Frame]]:
    depth = _depth(frames, places)
    if depth == 1:
        return [frames]
    for attribute in fields(Contrast):
        groups = _grouped(frames, attribute.name)
        # An attribute that also changes from slice to slice, as trigger times do, would make extra phases.
        if len(groups) > 1 and sum(_depth(group, places) for group in groups) == depth:
            return [phase for group in groups for phase in _split(group, places)]
    by_file = defaultdict(list)
    for frame in frames:
        by_file[frame.source].append(frame)
    if 1 < len(by_file) < len(frames) and sum(_depth(group, places) for group in by_file.values()) == depth:
        volumes = sorted(by_file.values(), key=lambda group: (min(map(_turn, group)), group[0].instance))
        return [phase for volume in volumes for phase in _split(volume, places)]
    return _split_by_turn(frames, places, depth)


def _turn(frame: Frame) -> tuple[float, ...]:
    return frame.contrast.trigger_time or 0, frame.moment or 0, frame.instance_number, frame.index


def _split_by_turn(frames: list[Frame], places: dict[Frame, int], depth: int) -> list[list[Frame]]:
    """The nth frame acquired at each position goes to phase n."""
    by_place = defaultdict(list)
    for frame in sorted(frames, key=lambda frame: (places[frame], _turn(frame), frame.instance)):
        by_place[places[frame]].append(frame)
    complete = {place: group for place, group in by_place.items() if len(group) == depth}
    phases: list[list[Frame]] = [[] for _ in range(depth)]
    for place, group in by_place.items():
        has_gaps = len(group) < depth and 2 * len(complete) >= len(by_place)
        turns = _turns_around_gaps(place, group, complete) if has_gaps else range(len(group))
        for turn, frame in zip(turns, group, strict=True):
            phases[turn].append(frame)
    return phases


def _turns_around_gaps(place: int, group: list[Frame], complete: dict[int, list[Frame]]) -> list[int]:
    """Where a phase lacks a slice, the others' slices must not move up a phase: compare with complete positions."""
    from scipy.optimize import linear_sum_assignment

    def serial(frame: Frame) -> float:
        return frame.instance_number + frame.index if numbered else frame.moment or 0

    reference = next(iter(complete.values()))
    numbered = len({frame.instance_number + frame.index for frame in reference}) == len(reference)
    known = np.array(list(complete))
    serials = np.array([[serial(frame) for frame in frames] for frames in complete.values()])
    step = np.median(np.diff(serials, axis=0) / np.diff(known)[:, None]) if len(known) > 1 else 0
    nearest = np.abs(known - place).argmin()
    expected = serials[nearest] + step * (place - known[nearest])
    return linear_sum_assignment((np.array([serial(frame) for frame in group])[:, None] - expected) ** 2)[1].tolist()


def _is_even(frames: list[Frame], heights: dict[Frame, float]) -> bool:
    steps = np.diff([heights[frame] for frame in frames])
    return len(steps) > 1 and bool(np.ptp(steps) < 0.02 * steps.mean())


def _shifted_passes(frames: list[Frame], heights: dict[Frame, float]) -> list[list[Frame]]:
    """Passes over the same anatomy that started at different heights, as contrast phases may."""
    for attribute in fields(Contrast):
        passes = _grouped(frames, attribute.name)
        overlap = min(heights[one[-1]] for one in passes) - max(heights[one[0]] for one in passes)
        if len(passes) > 1 and overlap > 0 and all(_is_even(one, heights) for one in passes):
            return passes
    return []
