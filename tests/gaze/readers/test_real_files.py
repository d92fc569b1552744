import gzip

import numpy as np
import pytest

from gazemark.gaze.fixations import sampling_interval
from gazemark.gaze.readers.plugin import ReadOptions
from gazemark.gaze.readers.reading import read_gaze
from gazemark.platform.errors import InputError
from tests.gaze.readers.exports import read

FULL_HD = ReadOptions((1920, 1080))
GAZEPOINT_FIRST = (0.58249 * 1920, 0.42488 * 1080)
FILES = [
    ("eyelink_pymovements/eyelink_binocular_example.asc", "eyelink", 368, 1000, (962.4, 540.15)),
    ("eyelink_pymovements/raccoons.asc", "eyelink", 433, 1000, (1006.9, 1189)),
    ("eyelink_eyelinker/mono500.asc.gz", "eyelink", 1834, 500, (512.8, 394.5)),
    ("eyelink_eyelinker/monoRemote250.asc.gz", "eyelink", 5129, 250, (513.2, 402)),
    ("eyelink_eyelinker/binoRemote250.asc.gz", "eyelink", 5125, 250, (506.9, 389.6)),
    ("gazepoint_opengaze/2017-04-27_17-18-43.tsv", "gazepoint", 312, 61, GAZEPOINT_FIRST),
    ("gazepoint_opengaze/debug_2017-04-27_17-18-43.txt", "gazepoint", 312, 61, GAZEPOINT_FIRST),
    ("tobii_tx300/3.tsv", "tobii-sdk", 1207, 300, (948.192, 554.85)),
    ("tobii_sdk/4Ctest.csv", "tobii-sdk", 454, 90, (237.631, 691.591)),
]


@pytest.mark.parametrize(("name", "source", "count", "rate", "first"), FILES, ids=[file[0] for file in FILES])
def test_a_real_file_is_recognised_under_any_name_and_gzipped(shared_data, tmp_path, name, source, count, rate, first):
    content = (shared_data / "trackers" / name).read_bytes()
    content = gzip.decompress(content) if name.endswith(".gz") else gzip.compress(content, 1)
    for gaze in (read_gaze(shared_data / "trackers" / name, FULL_HD), read(tmp_path, content, screen=(1920, 1080))):
        assert (gaze.source, len(gaze.samples)) == (source, count)
        assert 1 / sampling_interval(gaze.samples.time) == pytest.approx(rate, rel=0.01)
        assert gaze.samples.points[0] == pytest.approx(first, abs=1e-3)
        assert (np.diff(gaze.samples.time) > 0).all()


def test_one_valid_eye_is_used_alone_and_two_lost_eyes_stay_lost(shared_data):
    eyelink = read_gaze(shared_data / "trackers" / FILES[0][0]).samples
    assert eyelink.points[np.searchsorted(eyelink.time, 1408.787)].tolist() == [933.4, 568.2]
    tobii = read_gaze(shared_data / "trackers/tobii_tx300/3.tsv", FULL_HD).samples
    assert np.isnan(tobii.points).all(axis=1).sum() == 446  # The left eye is lost in 447.


@pytest.mark.parametrize("name", ["pupil_core/gaze_positions.csv", "pupil_cloud_invisible/gaze.csv"])
def test_glasses_data_is_refused_with_what_to_supply(shared_data, name):
    with pytest.raises(InputError, match="surface-mapped export"):
        read_gaze(shared_data / "trackers" / name, FULL_HD)


def test_fractions_ask_for_the_screen(shared_data):
    with pytest.raises(InputError, match=r"3\.tsv.*--screen"):
        read_gaze(shared_data / "trackers/tobii_tx300/3.tsv")
