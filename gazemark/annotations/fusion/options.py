"""Places on the screen, and reviewers' corrections, as options on the images."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gazemark.annotations.fusion.choices import Option, Outline, Plane, Position
from gazemark.annotations.fusion.dwells import Dwell
from gazemark.annotations.fusion.offset import Evidence, measured
from gazemark.annotations.fusion.places import Place
from gazemark.annotations.fusion.timeline import Timeline
from gazemark.annotations.fusion.windows import Window
from gazemark.annotations.label import GAZE_AMBIGUOUS, GAZE_LOST, GAZE_OFF_IMAGE, Correction, Label
from gazemark.gaze.recording import Recording
from gazemark.speech.words import Mention
from gazemark.studies.coordinates import (
    Floats,
    Geometry,
    ImagePoints,
    PatientPoints,
    ScreenPoints,
    Voxel,
    image_to_patient,
    image_to_screen,
    patient_to_image,
    screen_to_image,
)

SAME_KEYWORD_S = 1.0
"""How far a keyword's time may move, when a transcript is corrected, and keep its reviewer's correction."""
NAMING_S = 3.0
"""The time before a keyword in which the eyes are expected on the finding."""


def gaze_option(mention: Mention, dwell: Dwell, place: Place, chance: float, recording: Recording) -> Option:
    view = dwell.view
    geometry = recording.stacks[view.stack].geometry
    centres = np.array([place.centre, dwell.centre, place.blob_centre])
    on_screen = centres * recording.tracks[view.track].screen.pixels_per_mm
    points = screen_to_image(ScreenPoints(on_screen), view.placement, geometry, view.slice)
    # Only glances on the image make a dwell, so this undoes no more than a last small step towards a blob.
    points[0, :2] = np.clip(points[0, :2], 0, [geometry.shape[2] - 1, geometry.shape[1] - 1])
    point, raw, blob = (Voxel(x, y, view.slice) for x, y, _ in points.tolist())
    confidence = place.inside * float(np.clip(mention.keyword.probability, 0.01, 1)) ** 0.1
    label = Label((mention,), view.stack, view.slice, point, confidence, dwell.interval, raw, view.track)
    outline = Outline(_position(blob, geometry), place.blob_radius * dwell.scale) if place.blob_radius else None
    reach = (place.radius + 6) * dwell.scale
    return Option(label, float(chance), dwell.space, plane_through(point, geometry), reach, outline)


def plane_through(point: Voxel, geometry: Geometry) -> Plane:
    return Plane(_position(point, geometry), tuple(geometry.normal.tolist()))


def _position(point: Voxel, geometry: Geometry) -> Position:
    x, y, z = image_to_patient(ImagePoints(np.array([point])), geometry)[0].tolist()
    return x, y, z


def unplaced_label(window: Window, recording: Recording) -> Label:
    interval = window.mention.keyword.start - NAMING_S, window.mention.keyword.end
    was_tracked = False
    for track in recording.tracks:
        points = track.samples.points[slice(*np.searchsorted(track.samples.time, interval))]
        was_tracked |= bool(np.isfinite(points).sum() > points.size / 2)
    was_on_images = window.seconds_on_images(*interval) > NAMING_S / 2
    reason = GAZE_AMBIGUOUS if was_on_images else GAZE_OFF_IMAGE if was_tracked else GAZE_LOST
    view = window.shown
    return Label((window.mention,), view.stack, view.slice, None, 0, interval, None, view.track, reason)


def corrections_by_mention(mentions: Sequence[Mention], corrections: Sequence[Correction]) -> list[list[Correction]]:
    times = np.array([mention.keyword.start for mention in mentions])
    matched: list[list[Correction]] = [[] for _ in mentions]
    for correction in corrections:
        nearest = np.argmin(np.abs(times - correction.time))
        if abs(times[nearest] - correction.time) <= SAME_KEYWORD_S:
            matched[nearest].append(correction)
    return matched


def correction_evidence(
    window: Window,
    chances: Floats,
    corrections: Sequence[Correction],
    track: int,
    recording: Recording,
    timeline: Timeline,
) -> Evidence:
    """The offset is the step from the reviewer's point to one of the dwells."""
    rows = []
    for correction in corrections:
        position = PatientPoints(np.array([_position(correction.point, recording.stacks[correction.stack].geometry)]))
        for dwell, chance in zip(window.dwells, chances, strict=False):
            if dwell.view.track != track or dwell.space != timeline.space_of_stack[correction.stack]:
                continue
            geometry = recording.stacks[dwell.view.stack].geometry
            voxel = patient_to_image(position, geometry)
            per_mm = recording.tracks[track].screen.pixels_per_mm
            offset = dwell.centre - image_to_screen(voxel, dwell.view.placement, geometry)[0] / per_mm
            depth = (voxel[0, 2] - dwell.view.slice) * geometry.spacing[0] / dwell.scale
            # A reviewer may have moved the point because the favoured dwell was the wrong one.
            weight = (chance + 0.05) * np.exp(-0.5 * (depth / (2 * dwell.spread)) ** 2)
            rows.append([weight, dwell.variance + (dwell.spread / 4) ** 2, *offset])
    table = np.reshape(rows, (-1, 4))
    return measured(window.mention.keyword.start, table[:, 0], table[:, 2:], table[:, 1])


def reviewed_option(
    correction: Correction,
    seen: Sequence[Option],
    unplaced: Label,
    recording: Recording,
    timeline: Timeline,
) -> Option:
    """The reviewer's point, with the gaze of the option that lies there, if one does."""
    geometry = recording.stacks[correction.stack].geometry
    plane = plane_through(correction.point, geometry)
    space = int(timeline.space_of_stack[correction.stack])
    option = Option(unplaced, 1.0, space, plane, 8 * geometry.spacing[1], is_reviewed=True)
    there = next((one for one in seen if one.meets(option) and one.label.stack == correction.stack), option)
    label = replace(
        there.label,
        stack=correction.stack,
        shown_slice=correction.point.slice,
        point=correction.point,
        confidence=1.0,
        unplaced_because="",
    )
    return replace(option, label=label, reach=there.reach, outline=there.outline)
