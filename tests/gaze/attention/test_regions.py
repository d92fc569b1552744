import pytest

from gazemark.gaze.attention.regions import find_regions, unnamed_regions
from gazemark.gaze.recording import View
from gazemark.studies.coordinates import Voxel
from tests.gaze.attention.scenes import LEFT, LOST, RIGHT, Scan, oblique, picture, recording

PLACES = [(201, 151), (701, 151), (451, 551), (801, 551), (151, 551)]


def test_regions_are_ranked_and_tell_of_their_longest_visit():
    a, b, c = PLACES[:3]
    first, second = find_regions(recording([(1, a), (2, b), (0.2, c), (1, a), (0.2, LOST), (1, a)]))
    assert (first.point, first.dwell, first.share) == (pytest.approx((50, 50, 0)), 3, pytest.approx(3 / 5.2))
    assert first.interval == pytest.approx((3.2, 5.4))
    assert second.point == pytest.approx((300, 50, 0))


def test_a_reading_whose_gaze_was_all_lost_has_no_regions():
    assert find_regions(recording([(3, LOST)])) == []


def test_proposals_are_long_dwells_that_were_not_named_and_at_most_three():
    read = recording([*zip([9, 6, 5, 4, 3], PLACES, strict=True), (1.5, (451, 301))])
    regions = find_regions(read)
    assert [region.dwell for region in unnamed_regions(regions, [], read.stacks)] == [9, 6, 5]
    named = [(0, Voxel(62, 44, 1)), (0, Voxel(300, 50, 0)), (0, Voxel(175, 250, 0))]
    assert [region.dwell for region in unnamed_regions(regions, named, read.stacks)] == [4, 3]


def test_a_finding_named_on_another_series_of_the_frame_counts():
    stacks = [Scan(oblique()), Scan(oblique((20, 75, 100), (3.2, 3.2, 3)), number=2)]
    read = recording([(3, (401, 251))], stacks, [View(0, 3, 0, 5, LEFT), View(0, 3, 1, 5, RIGHT)])
    assert unnamed_regions(find_regions(read), [(1, Voxel(37, 25, 5))], stacks) == []
    assert len(unnamed_regions(find_regions(read), [(1, Voxel(37, 25, 19))], stacks)) == 1


def test_a_finding_named_on_another_picture_does_not():
    stacks = [Scan(picture(300, 400), "one"), Scan(picture(300, 400), "two")]
    read = recording([(6, PLACES[0])], stacks, [View(0, 3, 0, 0, LEFT), View(3, 6, 1, 0, LEFT)])
    assert [region.stack for region in unnamed_regions(find_regions(read), [(0, Voxel(50, 50, 0))], stacks)] == [1]
