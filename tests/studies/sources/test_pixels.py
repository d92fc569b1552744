import imagecodecs
import nibabel
import numpy as np
import pydicom
import pytest
import SimpleITK
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pydicom import uid
from pydicom.encaps import encapsulate

from gazemark.platform.errors import InputError
from gazemark.studies.sources import open_images
from tests.studies import builders
from tests.studies.builders import instance, sample, save


def volume(path):
    (stack,) = open_images(path)
    return stack.volume()


@pytest.mark.parametrize(
    ("packed", "plain"),
    [
        *((f"MR_small_{kind}.dcm", "MR_small.dcm") for kind in ("RLE", "bigendian", "expb", "implicit", "padded")),
        ("MR_small_jp2klossless.dcm", "MR_small.dcm"),
        ("MR_small_jpeg_ls_lossless.dcm", "MR_small.dcm"),
        ("emri_small_jpeg_ls_lossless.dcm", "emri_small.dcm"),
        ("693_J2KR.dcm", "693_UNCR.dcm"),
        ("US1_J2KR.dcm", "US1_UNCR.dcm"),
        ("SC_rgb_rle_2frame.dcm", "SC_rgb_2frame.dcm"),
        ("SC_rgb_jpeg_gdcm.dcm", "SC_rgb.dcm"),
        ("color-pl.dcm", "color-px.dcm"),
        ("OBXXXX1A_expb.dcm", "OBXXXX1A_rle.dcm"),
    ],
)
def test_lossless_encodings_give_the_same_pixels(packed, plain):
    assert np.array_equal(volume(sample(packed)), volume(sample(plain)))


@pytest.mark.parametrize(
    "name", ["JPEG-LL.dcm", "JPGExtended.dcm", "image_dfl.dcm", "SC_rgb_dcmtk_+eb+cy+n1.dcm", "CT_small.dcm"]
)
def test_other_encodings_agree_with_simpleitk(name):
    theirs = SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(sample(name)))
    lossy = name.startswith(("JPGExtended", "SC_"))
    assert np.abs(volume(sample(name)).astype(int) - theirs).max() <= (3 if lossy else 0)


def test_monochrome1_keeps_its_values_and_says_so():
    (stack,) = open_images(sample("RG1_UNCR.dcm"))
    assert stack.inverted
    assert np.array_equal(stack.frame(0), pydicom.dcmread(sample("RG1_UNCR.dcm")).pixel_array)


def test_a_palette_becomes_colour():
    assert volume(sample("OT-PAL-8-face.dcm")).shape == (1, 480, 640, 3)


def test_each_slice_has_its_own_rescale_and_full_depth(tmp_path):
    bright = np.full((12, 16), 65535, np.uint16)
    save(
        tmp_path,
        [instance(h, pixels=bright, RescaleSlope=slope, RescaleIntercept=-1024) for h, slope in [(0, 1), (2, 0.25)]],
    )
    assert volume(tmp_path)[:, 0, 0].tolist() == [64511, 15359.75]


def test_signed_and_unsigned_slices_share_a_volume(tmp_path):
    save(tmp_path, [instance(0, pixels=builders.values(-5)), instance(2, pixels=np.full((12, 16), 50_000, np.uint16))])
    assert volume(tmp_path)[:, 0, 0].tolist() == [-5, 50_000]


def test_bits_above_those_stored_are_ignored(tmp_path):
    save(tmp_path, [instance(0, pixels=np.full((12, 16), 0x1FFF, np.int16), BitsStored=12, HighBit=11)])
    assert volume(tmp_path)[0, 0, 0] == -1


def compressed(stream):
    dataset = instance(0, pixels=builders.values(5).astype(np.uint16))
    dataset.file_meta.TransferSyntaxUID = uid.JPEGLosslessSV1
    dataset.add_new("PixelData", "OB", encapsulate([stream]))
    return dataset


def test_a_stream_larger_than_its_header_is_not_decoded(tmp_path):
    save(tmp_path, [compressed(imagecodecs.jpeg8_encode(np.zeros((900, 900), np.uint16), lossless=True))])
    with pytest.raises(InputError, match="pixels are damaged"):
        volume(tmp_path)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "name", ["MR_small_jp2klossless.dcm", "SC_rgb_jpeg_dcmtk.dcm", "MR_small_RLE.dcm", "rtdose.dcm"]
)
@given(damage=st.lists(st.tuples(st.integers(132, 2200), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path_factory, name, damage):
    content = bytearray(sample(name).read_bytes())
    for position, byte in damage:
        content[position] = byte
    (path := tmp_path_factory.getbasetemp() / "damaged.dcm").write_bytes(content)
    try:
        outcome = [
            np.isfinite(s.geometry.affine).all() and s.frame(0).shape[:2] == s.geometry.shape[1:]
            for s in open_images(path)
        ]
    except InputError as error:
        outcome = [str(error).startswith(str(path))]
    assert all(outcome)


def test_a_real_nifti_file_is_placed_as_simpleitk_places_it(shared_data):
    path = shared_data / "volumes/UPENN-GBM-00003_11_T1GD.nii.gz"
    (stack,), image = open_images(path), SimpleITK.ReadImage(path)
    assert (stack.geometry.affine @ (17, 200, 90, 1))[:3] == pytest.approx(
        image.TransformIndexToPhysicalPoint((17, 200, 90)), abs=0.01
    )
    assert np.array_equal(stack.frame(90), SimpleITK.GetArrayViewFromImage(image)[90])


@pytest.mark.parametrize("name", ["scan.nii", "SCAN.NII.GZ"])
def test_nifti_keeps_its_stored_order_and_its_phases(tmp_path, name):
    phases = np.arange(2 * 3 * 12 * 16, dtype=np.int16).reshape(2, 3, 12, 16)
    affine = builders.lps_affine(step=-2)
    stacks = open_images(builders.nifti(tmp_path / name, phases, affine))
    assert np.array_equal([stack.volume() for stack in stacks], phases)
    assert stacks[1].geometry.affine == pytest.approx(affine, abs=1e-5)


def test_nifti_scaling_units_and_byte_order_are_applied(tmp_path):
    image = nibabel.Nifti2Image(
        np.ones((4, 3, 2), ">i2"), np.diag([0.002, 0.003, 0.004, 1]), nibabel.Nifti2Header(endianness=">")
    )
    image.set_data_dtype(">i2")
    image.header.set_xyzt_units("meter")
    image.header.set_slope_inter(2.5, -1)
    nibabel.save(image, tmp_path / "scan.nii")
    (stack,) = open_images(tmp_path / "scan.nii")
    assert stack.geometry.spacing == pytest.approx((4, 3, 2))
    assert stack.frame(1)[2, 3] == 1.5


def test_a_png_keeps_sixteen_bits(tmp_path):
    deep = builders.values(0).astype(np.uint16) * 40
    assert np.array_equal(volume(builders.picture(tmp_path / "a.png", pixels=deep))[0], deep)


def test_grey_saved_as_colour_is_grey_and_colour_is_colour(tmp_path):
    rgb = np.full((12, 16, 3), 80, np.uint8)
    assert volume(builders.picture(tmp_path / "grey.png", pixels=rgb)).shape == (1, 12, 16)
    rgb[3, 5, 0] = 255
    assert np.array_equal(volume(builders.picture(tmp_path / "colour.png", pixels=rgb))[0], rgb)


def test_what_transparency_hides_stays_hidden(tmp_path):
    rgba = np.full((12, 16, 4), 255, np.uint8)
    rgba[:6, :, 3] = 0
    assert volume(builders.picture(tmp_path / "a.png", pixels=rgba))[0, :, 0].tolist() == [0] * 6 + [255] * 6


def test_a_jpeg_is_read_as_stored_whatever_its_exif_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert volume(builders.picture(tmp_path / "a.jpg", exif=exif)).shape == (1, 12, 16)
