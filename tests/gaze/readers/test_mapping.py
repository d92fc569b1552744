import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazemark.gaze.readers.mapping import Mapping
from gazemark.platform.errors import InputError
from tests.gaze.readers.exports import GAZEPOINT_ANALYSIS, LOST, PRO_LAB, assert_samples, read, smi, xdf
from tests.gaze.readers.test_eyelink import ASC
from tests.gaze.readers.test_xdf import GAZE


def table(times, x=500, y=300):
    return "time,x,y\n" + "".join(f"{time},{x + row},{y}\n" for row, time in enumerate(times))


def test_smi_reads_through_a_mapping(tmp_path):
    mapping = {"time": "Time", "time_unit": "us", "row_type": "Type", "sample_type": "SMP"}
    mapping |= {"x": "L POR X [px]", "y": "L POR Y [px]", "right_x": "R POR X [px]", "right_y": "R POR Y [px]"}
    assert_samples(read(tmp_path, smi(2), mapping=mapping), [9000, 9000.004], [(400, 301), (402, 302)])


@pytest.mark.parametrize(
    ("mapping", "x", "y", "expected"),
    [
        ({"unit": "fraction", "origin": "bottom-left"}, 0.25, 0.1, (500, 900)),
        ({"unit": "percent"}, 25, 10, (500, 100)),
        ({"origin": "centre-up"}, 0, 0, (1000, 500)),
        ({"origin": "centre-up"}, -100, 50, (900, 450)),
        ({"unit": "mm", "origin": "centre-down"}, 10, 20, (1040, 580)),
        ({"unit": "degrees", "origin": "centre-up"}, 45, 0, (3400, 500)),
        ({"unit": "pixels"}, 0, 0, LOST),
        ({"unit": "pixels"}, -32768, -32768, LOST),
        ({"lost_values": []}, 0, 0, (0, 0)),
        ({"lost_values": [9999]}, 9999, 9999, LOST),
    ],
)
def test_units_and_origins(tmp_path, mapping, x, y, expected):
    assert_samples(read(tmp_path, table([0], x, y), mapping=mapping, width_mm=500, distance_mm=600), [0], [expected])


def test_a_plain_table_may_state_its_units_and_validity(tmp_path):
    gaze = read(tmp_path, "Timestamp (ms);X [px];Y [px];Valid\n10;1,5;2;TRUE\n20;3;4;FALSE\n30;;4;TRUE\n")
    assert_samples(gaze, [0.01, 0.02, 0.03], [(1.5, 2), LOST, LOST])


@pytest.mark.parametrize(
    ("content", "mapping", "message"),
    [
        (table(range(0, 340, 17)), None, '"time_unit": "ms"'),
        ("time,x,y\n" + "0.1,0.5,0.4\n" * 20, None, '"unit": "fraction"'),
        (smi(), None, "Supply a column mapping.* L POR X"),
        ("time,x,y,v\n0,1,2,OK\n", {"valid": "v"}, 'only OK. Check "valid_values"'),
        (table([0]), {"unit": "mm"}, "--width-mm"),
        (table(["", ""]), None, "none of its samples has a time"),
    ],
    ids=["time", "position", "columns", "validity", "millimetres", "no time"],
)
def test_doubt_says_what_to_supply(tmp_path, content, mapping, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, mapping=mapping)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"time_units": "ms"}', 'did you mean "time_unit"'),
        ('{"unit": "inch"}', "\"unit\": Input should be 'pixels'"),
        ('{"right_x": "a"}', "must be given together"),
        ("[]", "must be a JSON object"),
        ("[" * 100_000, "not valid JSON"),
    ],
    ids=["misspelt", "unknown unit", "half an eye", "a list", "deep"],
)
def test_a_wrong_mapping_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        Mapping.parse(text, "mapping.json")


@pytest.mark.parametrize(
    ("stamps", "times", "order"),
    [
        ([5, 5.1, 5.1, 5.2], [5, 5.1, 5.1, 5.2], [0, 1, 2, 3]),
        ([5, 5.2, 5.1, 5.3], [5, 5.1, 5.2, 5.3], [0, 2, 1, 3]),
        (["", 5.1, "", 5.3, 5.4, 5.5, ""], [5, 5.1, 5.2, 5.3, 5.4, 5.5, 5.6], range(7)),
        ([5, 5.1, 0, 5.3, 5.4], [5, 5.1, 5.2, 5.3, 5.4], range(5)),
        ([5, 5.1, 5.2, 0, 0], [5, 5.1, 5.2, 5.3, 5.4], range(5)),
        ([0, 9000.1, 9000.2, 9000.3], [9000, 9000.1, 9000.2, 9000.3], range(4)),
        ([0, 1, 2, 3, 0, 1, 2, 3], range(8), range(8)),
        ([7, 7.1, 2, 2.1], [2, 2.1, 7, 7.1], [2, 3, 0, 1]),
    ],
    ids=[
        "repeated",
        "swapped",
        "missing",
        "a stray zero",
        "zeros at the end",
        "a zero first",
        "a restart",
        "stretches out of order",
    ],
)
def test_bad_stamps_lose_no_rows(tmp_path, stamps, times, order):
    assert_samples(read(tmp_path, table(stamps)), times, [(500 + row, 300) for row in order])


@given(st.lists(st.one_of(st.floats(-1e4, 1e4), st.sampled_from([0, 1, ""])), min_size=1, max_size=40))
def test_any_stamps_give_every_row_in_order_of_time(tmp_path_factory, stamps):
    samples = read(tmp_path_factory.getbasetemp(), table([3, *stamps]), mapping={"time_unit": "s"}).samples
    assert sorted(samples.points[:, 0]) == list(range(500, 501 + len(stamps)))
    assert (np.diff(samples.time) >= 0).all()


@given(st.sampled_from([text.encode() for text in (ASC, PRO_LAB, GAZEPOINT_ANALYSIS)] + [xdf(GAZE)]), st.data())
def test_a_damaged_export_is_read_or_refused_by_name(tmp_path_factory, content, data):
    start = data.draw(st.integers(0, len(content)))
    damaged = content[:start] + data.draw(st.binary(max_size=3)) + content[start + data.draw(st.integers(0, 400)) :]
    try:
        outcome = np.isfinite(read(tmp_path_factory.getbasetemp(), damaged).samples.time).all()
    except InputError as error:
        outcome = "export.txt" in str(error)
    assert outcome


def test_a_title_that_names_the_columns_is_not_the_header(tmp_path):
    assert_samples(read(tmp_path, "Gaze as time, x, y\n" + table([2])), [2], [(500, 300)])
