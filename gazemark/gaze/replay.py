"""A stretch of a reading as a page replays it: what was shown, and where on it the gaze lay."""

from dataclasses import asdict
from typing import Any

import numpy as np

from gazemark.gaze.fixations import sampling_interval
from gazemark.gaze.projection import OFF_IMAGE, project
from gazemark.gaze.recording import Recording, Samples
from gazemark.studies.coordinates import ScreenPoints

SHOWN_RATE = 60


def thinned(samples: Samples) -> Samples:
    """About as many samples as a monitor can show."""
    interval = sampling_interval(samples.time) if len(samples) > 1 else 0
    step = max(1, round(1 / SHOWN_RATE / interval)) if interval > 0 else 1
    return Samples(samples.time[::step], ScreenPoints(samples.points[::step]))


def replay(recording: Recording, series: list[Any]) -> dict[str, Any]:
    """`series` names each of the recording's stacks. Samples that were lost or beside every image are left out."""
    columns = [np.empty((0, 4))]
    for index, track in enumerate(recording.tracks):
        samples = thinned(track.samples)
        gaze = project(samples, recording, index)
        columns.append(np.column_stack([samples.time, gaze.view, gaze.points[:, :2]])[gaze.view != OFF_IMAGE])
    rows = np.concatenate(columns)
    time, view_index, x, y = rows[np.argsort(rows[:, 0], kind="stable")].T
    return {
        "screens": [asdict(track.screen) for track in recording.tracks],
        "views": [
            {
                "start": view.start,
                "end": view.end,
                "series": series[view.stack],
                "slice": view.slice,
                "screen": view.track,
                "window": view.window,
                **vars(view.placement),
            }
            for view in recording.views
        ],
        "gaze": {
            "time": time.round(4).tolist(),
            "view": view_index.astype(int).tolist(),
            "x": x.round(2).tolist(),
            "y": y.round(2).tolist(),
        },
    }
