"""Stored chunks become a Recording."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple
from typing import Any

import numpy as np

from gazemark.gaze.models import Chunk, Reading, Stream
from gazemark.gaze.recording import Recording, Samples, Screen, Target, Track, View
from gazemark.gaze.streams.codec import decode_rows, decode_samples, join_samples
from gazemark.gaze.streams.states import LONGEST_STATE, Scene, Shown, gaze_on_screen, scenes_of, targets_of, views_of
from gazemark.studies.coordinates import Placement, Rect, ScreenPoints

Contents = dict[Stream, list[bytes]]
ShownTrack = tuple[Track, list[Shown]]

_AUDIO = [Stream.Kind.SOUND, Stream.Kind.OGG]


def load_recording(reading: Reading, between: tuple[float, float] | None = None) -> Recording:
    """The whole reading, or its views and samples `between` two times, in three queries. Its stacks are Series."""
    contents = _contents(reading, between)
    tracks = _live_tracks(contents) if reading.kind == Reading.Kind.LIVE else _imported_tracks(contents)
    if between:
        tracks = [_within(track, views, *between) for track, views in tracks]
    shown = sorted(((view, track) for track, (_, views) in enumerate(tracks) for view in views), key=_start)
    rows = reading.series.select_related("study__patient")
    if between:
        rows = rows.filter(pk__in={view.series for view, _ in shown})
    series = {str(row.pk): row for row in rows}
    order = dict.fromkeys(view.series for view, _ in shown if view.series in series)
    stacks = {key: index for index, key in enumerate(order)}
    views = [
        View(view.start, view.end, stacks[view.series], view.slice, view.placement, track, view.window)
        for view, track in shown
        if view.series in stacks
    ]
    return Recording([track for track, _ in tracks], views, [series[key] for key in order])


def calibration_errors(reading: Reading) -> dict[int, dict[str, float]]:
    """`error_degrees` and `error_mm` of the latest calibration of each track that has a tracker."""
    tracks = _logs_by_track(reading.streams.order_by("screen", "pk")).items()
    return {index: logs[-1].details["error"] for index, ((_, _, tracked), logs) in enumerate(tracks) if tracked}


def view_row(view: Shown) -> list[Any]:
    """How a view of an imported reading is stored."""
    return list(view._replace(placement=astuple(view.placement)))  # type: ignore[arg-type]


def _stored_view(row: list[Any]) -> Shown:
    start, end, series, slice_index, (rect, clip, *turns), window = row
    placement = Placement(Rect(*rect), Rect(*clip) if clip else None, *turns)
    return Shown(start, end, series, slice_index, placement, tuple(window) if window else None)


def _start(item: tuple[Shown, int]) -> float:
    return item[0].start


def _contents(reading: Reading, between: tuple[float, float] | None) -> Contents:
    streams = {stream.pk: stream for stream in reading.streams.exclude(kind__in=_AUDIO).order_by("screen", "pk")}
    chunks = Chunk.objects.filter(stream__in=list(streams))
    if between:
        # A state lasts until the next one, which may be in another chunk.
        chunks = chunks.filter(end__gte=between[0] - LONGEST_STATE, start__lte=between[1] + LONGEST_STATE)
    contents: Contents = {stream: [] for stream in streams.values()}
    for stream, data in chunks.order_by("stream_id", "number").values_list("stream_id", "data"):
        contents[streams[stream]].append(bytes(data))
    return contents


def _imported_tracks(contents: Contents) -> list[ShownTrack]:
    views: dict[int, list[Shown]] = defaultdict(list)
    tracks = []
    for stream, chunks in contents.items():
        if stream.kind == Stream.Kind.DISPLAYS:
            views[stream.screen] += [_stored_view(row) for chunk in chunks for row in decode_rows(chunk)]
        else:
            details = stream.details
            targets = tuple(Target(*target) for target in details["targets"])
            samples = join_samples(map(decode_samples, chunks))
            tracks.append(
                (Track(Screen(**details["screen"]), samples, targets, details["source"]), views[stream.screen])
            )
    return tracks


def _logs_by_track(streams: Iterable[Stream]) -> dict[tuple[int, Screen, bool], list[Stream]]:
    """A track for each monitor, and a further one if the reader changed its size or between pointer and tracker."""
    logs = defaultdict(list)
    for stream in streams:
        if stream.kind == Stream.Kind.STATES:
            logs[stream.screen, Screen(**stream.details["screen"]), bool(stream.details["matrix"])].append(stream)
    return logs


def _live_tracks(contents: Contents) -> list[ShownTrack]:
    tracks = []
    for (number, screen, tracked), logs in _logs_by_track(contents).items():
        kind = Stream.Kind.TRACKER if tracked else Stream.Kind.POINTER
        sources = [stream for stream in contents if (stream.screen, stream.kind) == (number, kind)]
        scenes = {log: _scenes(log, contents[log]) for log in logs}
        samples = join_samples(_gaze(origin, scenes, sources, contents) for origin in {log.origin for log in logs})
        name = next((stream.details["source"] for stream in sources), "bridge" if tracked else "pointer")
        views = [view for log in logs for view in views_of(scenes[log])]
        tracks.append((Track(screen, samples, _targets(scenes), name), views))
    return tracks


def _scenes(log: Stream, chunks: list[bytes]) -> list[Scene]:
    matrix = np.array(log.details["matrix"]) if log.details["matrix"] else None
    return list(scenes_of([state for chunk in chunks for state in decode_rows(chunk)], log.origin, matrix))


def _gaze(origin: float, scenes: dict[Stream, list[Scene]], sources: list[Stream], contents: Contents) -> Samples:
    """The gaze between two pauses, where all streams share an origin."""
    raw = join_samples(decode_samples(chunk) for one in sources if one.origin == origin for chunk in contents[one])
    return gaze_on_screen(raw, origin, [scene for log in scenes if log.origin == origin for scene in scenes[log]])


def _targets(scenes: dict[Stream, list[Scene]]) -> tuple[Target, ...]:
    """A drift check that led to a new calibration says nothing of the gaze that followed."""
    used = {log.details["calibration"] for log, shown in scenes.items() if any(scene.viewports for scene in shown)}
    kept = [target for log in scenes if log.details["calibration"] in used for target in targets_of(scenes[log])]
    return tuple(sorted(kept, key=lambda target: target.start))


def _within(track: Track, views: list[Shown], start: float, end: float) -> ShownTrack:
    first, last = np.searchsorted(track.samples.time, [start, end])
    samples = Samples(track.samples.time[first:last], ScreenPoints(track.samples.points[first:last]))
    return Track(track.screen, samples, (), track.source), [
        view._replace(start=max(view.start, start), end=min(view.end, end))
        for view in views
        if view.start < end and view.end > start
    ]
