import pytest

from gazemark.annotations.label import GAZE_AMBIGUOUS, Correction
from gazemark.studies.coordinates import Voxel
from tests.annotations.fusion.scenes import Scene, miss, picture, scan

HERE, THERE = (60, 70), (180, 140)


def after_a_mass(*discs):
    return (
        Scene().show(picture(*discs)).search(1).dwell(HERE).say("There is a mass in the left frontal lobe.").search(3)
    )


@pytest.mark.parametrize("again", ["The mass measures 12 mm.", "There is a lesion of 12 mm.", "A 12 mm meningioma."])
def test_two_mentions_of_one_lesion_make_one_label(again):
    (label,) = after_a_mass(HERE).dwell(HERE).say(again).search(2).labels()
    assert len(label.mentions) == 2
    assert miss(label, HERE) < 4
    assert label.description | {"code": ""} == {
        "finding": "mass",
        "code": "",
        "uncertain": False,
        "side": "left",
        "location": "frontal lobe",
        "size_mm": 12,
    }


@pytest.mark.parametrize("behave", [lambda scene: scene.dwell(THERE), lambda scene: scene.lose(6)])
def test_the_mass_means_the_known_one_wherever_the_eyes_have_gone(behave):
    (label,) = behave(after_a_mass(HERE)).say("The mass enhances.").search(1).labels()
    assert len(label.mentions) == 2
    assert miss(label, HERE) < 4


def test_a_summary_spoken_to_the_report_window_adds_no_label():
    scene = after_a_mass(HERE).stare(100, 500, 12).say("Impression: left frontal lobe mass.", -3)
    assert [len(label.mentions) for label in scene.labels()] == [2]


@pytest.mark.parametrize("further", ["There is another mass.", "There is a mass.", "The lesion in the pons is small."])
def test_two_lesions_on_an_image_make_two_labels(further):
    first, second = after_a_mass(HERE, THERE).dwell(THERE).say(further).search(2).labels()
    assert miss(first, HERE) < 4
    assert miss(second, THERE) < 4


def test_lesions_named_in_quick_succession_do_not_share_the_longer_dwell():
    scene = Scene().show(picture(HERE, THERE)).search(1).dwell(HERE, 2.7).say("A mass.", -0.3)
    first, second = scene.dwell(THERE, 0.9).say("Another mass.", -0.3).search(3).labels()
    assert miss(first, HERE) < 4
    assert miss(second, THERE) < 4


def test_a_second_lesion_that_was_never_looked_at_goes_to_review():
    scene = Scene().show(picture(HERE)).dwell(HERE, 12).say("There is a mass.", -9).say("There is another mass.", -3)
    assert [label.unplaced_because for label in scene.labels()] == ["", GAZE_AMBIGUOUS]


def test_different_findings_in_one_place_keep_their_own_labels():
    labels = after_a_mass(HERE).dwell(HERE).say("There is hemorrhage.").search(2).labels()
    assert [label.mentions[0].finding for label in labels] == ["mass", "hemorrhage"]
    assert miss(labels[1], HERE) < 4


def test_one_place_on_two_images_or_distant_slices_is_two_lesions():
    scene, volume = Scene(), scan()
    for image, index in [(picture(), 0), (picture(), 0), (volume, 2), (volume, 25)]:
        scene.show(image, index).search(2).dwell(HERE).say("There is a mass.").search(2)
    assert [(label.stack, label.point.slice) for label in scene.labels()] == [(0, 0), (1, 0), (2, 2), (2, 25)]


def two_nodules():
    return Scene().show(picture(HERE, THERE)).dwell(HERE, 1.5).dwell(THERE, 1.5).say("There are two nodules.").search(2)


def test_two_nodules_in_one_breath_make_two_labels():
    first, second = sorted(two_nodules().labels(), key=lambda label: label.point)
    assert miss(first, HERE) < 4
    assert miss(second, THERE) < 4


def test_correcting_one_of_two_nodules_keeps_the_other():
    reviewed, other = two_nodules().labels(corrections=[Correction(2.75, 0, Voxel(183, 141, 0))])
    assert (reviewed.point, reviewed.confidence) == ((183, 141, 0), 1)
    assert miss(other, HERE) < 4


MASS = "There is a mass."


def named_twice(first, second, behave):
    scene = Scene().show(picture(HERE)).search(1).dwell(HERE).say(first).search(3)
    return behave(scene).say(second).search(0.5).labels()


@pytest.mark.parametrize("source", ["file", "pointer"])
@pytest.mark.parametrize("seconds", [1.5, 9])
def test_the_same_sentence_twice_at_one_spot_makes_one_label(source, seconds):
    scene = Scene(source=source).show(picture()).dwell(HERE, 3).say(MASS).dwell(HERE, seconds).say(MASS)
    assert [len(label.mentions) for label in scene.dwell(HERE).labels()] == [2]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("A mass in the left frontal lobe.", "There is a left frontoparietal mass."),
        ("A mass in the left frontal lobe.", "There is a mass near the falx."),
        ("There is a cyst.", "There is a cystic lesion."),
        ("There is a nodule.", "Probably a granuloma."),
        ("There is an opacity.", "There is consolidation."),
    ],
)
def test_other_words_for_the_thing_in_view_add_no_label(first, second):
    assert len(named_twice(first, second, lambda scene: scene.dwell(HERE, 3))) == 1


@pytest.mark.parametrize("behave", [lambda s: s.search(9), lambda s: s.lose(9), lambda s: s.stare(100, 500, 9)])
@pytest.mark.parametrize(
    ("second", "count"),
    [
        (MASS, 1),
        ("A left frontal tumor.", 1),
        ("There is a 30 mm mass.", 2),
        ("There is a mass on the right.", 2),
        ("There is a mass near the falx.", 2),
        ("There is another mass.", 2),
        ("There is a cyst.", 2),
    ],
)
def test_without_a_dwell_only_new_words_make_a_new_label(second, count, behave):
    assert len(named_twice("A 12 mm mass in the left frontal lobe.", second, behave)) == count


def test_a_repeat_places_a_finding_whose_gaze_was_lost():
    (label,) = Scene().show(picture(HERE)).lose(6).say(MASS).lose(6).dwell(HERE, 3).say(MASS).search(1).labels()
    assert miss(label, HERE) < 4


@pytest.mark.parametrize(("index", "count"), [(11, 1), (25, 2)])
def test_without_gaze_a_distant_slice_shows_that_the_finding_is_new(index, count):
    volume = scan()
    scene = Scene().show(volume, 10).dwell(HERE, 3).say(MASS).search(1).show(volume, index).lose(12).say(MASS)
    assert len(scene.labels()) == count


@pytest.mark.parametrize("radius", [20, 35])
def test_opposite_sides_of_a_large_lesion_are_one_lesion(radius):
    scene = Scene().show(picture((120, 100), radius=radius))
    for x in (120 - 0.6 * radius, 120 + 0.6 * radius):
        scene.dwell((x, 100), 3).say(MASS).search(3)
    assert len(scene.labels()) == 1


def test_two_small_lesions_side_by_side_stay_two():
    scene = Scene().show(picture(HERE, (78, 70), radius=6))
    assert len(scene.dwell(HERE, 3).say(MASS).search(3).dwell((78, 70), 3).say(MASS).search(1).labels()) == 2


def test_scrolling_away_and_back_to_the_lesions_other_end_adds_no_label():
    volume = scan()
    scene = Scene().show(volume, 10).dwell(HERE, 3).say(MASS).search(2).show(volume, 25).search(6)
    assert len(scene.show(volume, 15).dwell(HERE, 3).say(MASS).search(1).labels()) == 1


@pytest.mark.parametrize(
    ("series", "point", "again", "count"),
    [
        ({}, HERE, MASS, 1),
        ({}, THERE, MASS, 2),
        ({"frame": "other"}, HERE, MASS, 1),
        ({"frame": "other"}, THERE, "The mass enhances.", 1),
        ({"frame": "other"}, THERE, MASS, 2),
        ({"study": "other"}, HERE, "The mass enhances.", 2),
    ],
)
def test_a_finding_is_known_on_the_other_series_of_its_study(series, point, again, count):
    scene = Scene().show(scan(), 10).dwell(HERE, 3).say(MASS).search(2)
    assert len(scene.show(scan(**series), 10).search(2).dwell(point, 3).say(again).search(1).labels()) == count


@pytest.mark.parametrize(("discs", "count"), [((HERE, THERE), 2), ((HERE,), 1)])
def test_this_mass_is_new_only_where_the_eyes_have_found_another(discs, count):
    assert len(after_a_mass(*discs).dwell(THERE, 3).say("This mass is larger.").search(1).labels()) == count


@pytest.mark.parametrize("again", ["In summary, a mass.", "The differential includes glioma, metastases and abscess."])
def test_a_summary_or_differential_adds_no_label_wherever_the_eyes_rest(again):
    assert len(named_twice(MASS, again, lambda scene: scene.dwell(THERE, 3))) == 1


@pytest.mark.parametrize("again", ["Impression: two masses.", "Both masses enhance.", "The second mass is larger."])
def test_two_known_lesions_named_again_stay_two(again):
    scene = after_a_mass(HERE, THERE).dwell(THERE, 3).say("Another mass.").search(6).dwell(THERE, 3)
    assert len(scene.say(again).search(1).labels()) == 2
