import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazemark.studies.privacy.descriptions import Identity, clean_description, sequence_in_name


@pytest.mark.parametrize(
    "text",
    [
        "t2_tse_tra_320_p2",
        "ep2d-advdiff-3Scan-4bval_spair_511bCALC_BVAL",
        "Twist_dynamic_Wip576_TT=298.9s",
        "Ax T1 FSPGR BRAVO +C",
        "CT CHEST W/O CONTRAST",
        "Thorax 1.25 B70f",
        "DWI b=2000",
        "sT1W_3D_TFE",
        "L MLO",
        "Lung 0.625mm (MIP)",
        "cine_long_axis",
        "TOF circle of Willis",
        "Abdomen 3.0 Br40 3",
        "t1_fl3d_tra_fs",
    ],
)
def test_what_scanners_write_is_kept(text):
    assert clean_description(text) == text


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("T2 AX Hargreaves", "T2 AX"),
        ("t2_tse_Müller_tra", "t2_tse tra"),
        ("CHEST 12.03.2020 14:35", "CHEST"),
        ("CHEST 20200312 March 3 2020", "CHEST"),
        ("FLAIR for Dr Stone", "FLAIR for"),
        ("knee tel 555-201-7788 j.doe@example.org", "knee"),
        ("HEAD 93y Wu 李", "HEAD"),
        ("Thorax p.a.", "Thorax pa"),
        ("CT Head JS", "CT Head"),
        ("t2_tse_jrs", "t2_tse"),
        ("knee R.C.S.", "knee"),
        ("knee J Tran", "knee"),
        ("Long CT CHEST", "CT CHEST"),
        ("Chest Stone, Max", "Chest"),
        ("T2 Smallbone", "T2"),
        ("knee Mr. Head", "knee"),
        ("CT MRN 4471 902 age 93 1.25mm", "CT 1.25mm"),
        ("CT patient 12 #4471", "CT"),
    ],
)
def test_names_dates_and_numbers_go(text, cleaned):
    assert clean_description(text) == cleaned


def test_a_name_or_id_from_the_header_goes_even_if_it_is_an_imaging_word():
    identity = Identity.of(["Long^Max"], ["AB-4471"])
    assert clean_description("LONG axis max cine ab-4471 4471", identity) == "axis cine"


@given(st.text("T2 ax_é李\\^\n\x00\x1b.-/09", max_size=300))
def test_any_text_comes_out_short_and_plain(text):
    cleaned = clean_description(text)
    assert len(cleaned) <= 64
    assert cleaned.isascii()
    assert cleaned.isprintable()
    assert "\\" not in cleaned


def test_only_the_sequence_is_kept_of_a_file_name():
    assert sequence_in_name("Head_Long_1957_t1ce.nii.gz") == "T1CE"
