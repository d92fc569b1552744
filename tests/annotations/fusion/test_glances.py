import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazemark.annotations.fusion.glances import LONGEST_S, place_glances
from gazemark.annotations.fusion.offset import OffsetCurve
from gazemark.annotations.fusion.timeline import Timeline
from gazemark.gaze.fixations import Fixations
from gazemark.gaze.recording import Recording, Samples, Track, View
from tests.annotations.fusion.scenes import FITTED, OBLIQUE, SCREEN, scan

TRACK = Track(SCREEN, Samples(np.empty(0), np.empty((0, 2))))
moments = st.lists(st.integers(1, 999), unique=True, max_size=20).map(lambda ticks: np.sort(ticks) / 100)


@given(moments, moments)
def test_glances_share_out_each_fixation_among_the_slices_shown(edges, changes):
    starts, ends = edges[: len(edges) // 2 * 2].reshape(-1, 2).T
    views = [View(a, b, 0, k, FITTED) for k, (a, b) in enumerate(zip([0, *changes], [*changes, 10], strict=True))]
    recording = Recording([TRACK], views, [scan()])
    fixations = Fixations(starts, ends, np.tile([622.5, 392.5], (len(starts), 1)))
    offset = OffsetCurve(np.zeros(1), np.array([[5.0, 0]]))

    glances = place_glances(recording, Timeline(recording), [fixations], [offset])

    assert glances.share.sum() == pytest.approx(len(starts))
    assert np.all(glances.seconds <= LONGEST_S + 1e-9)
    for index, view in enumerate(views):
        overlap = np.maximum(np.minimum(ends, view.end) - np.maximum(starts, view.start), 0).sum()
        assert glances.seconds[glances.view == index].sum() == pytest.approx(overlap)
        assert np.allclose(glances.position[glances.view == index], (OBLIQUE @ [60, 70, index, 1])[:3])


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(1, 30)), min_size=1), st.integers(-5, 90), st.integers(0, 9))
def test_the_timeline_finds_the_views_that_overlap_an_interval(spans, start, length):
    views = [View(first, first + seconds, 0, 0, FITTED) for first, seconds in sorted(spans)]
    found = Timeline(Recording([TRACK], views, [scan(1)])).during(start, start + length)
    assert found.tolist() == [k for k, view in enumerate(views) if view.end > start and view.start <= start + length]
