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
