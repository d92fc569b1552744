import gzip
import os
import shutil
import struct
import zipfile
import zlib

import imagecodecs
import nibabel
import numpy as np
import pytest
from pydicom.uid import ImplicitVRLittleEndian, RLELossless

from gazemark.platform.errors import InputError
from gazemark.platform.progress import no_progress
from gazemark.studies import limits
from gazemark.studies.inspection import inspected
from gazemark.studies.sources import open_images, scan
from tests.studies import builders
from tests.studies.builders import instance, save


def test_an_archives_export_gives_the_same_stack_as_a_tidy_folder(tmp_path):
    (tidy,) = open_images(builders.series(tmp_path / "tidy"))
    export = tmp_path / "export"
    builders.series(export / "A/B/C", [0, 2])
    builders.zipped(export / "rest.zip", builders.series(tmp_path / "inner", [2, 4]))
    bare = instance(6)
    bare.file_meta.TransferSyntaxUID = ImplicitVRLittleEndian
    del bare.file_meta
    bare.save_as(export / "no-preamble", implicit_vr=True)
    shutil.copy(builders.sample("DICOMDIR"), export / "DICOMDIR")
    shutil.copy(builders.sample("test-SR.dcm"), export / "report.dcm")
    builders.picture(export / "viewer/logo.png")
    for stray in ("README.TXT", "._IM1.dcm", "Thumbs.db", "empty"):
        (export / stray).write_bytes(b"" if stray == "empty" else b"\x08\x00 something else")

    for path in (export, builders.zipped(tmp_path / "export.zip", export)):
        found = scan(path)
        (stack,) = found.stacks
        assert np.array_equal(stack.volume(), tidy.volume())
        assert (len(found.skipped), len(found.copies), found.failed) == (7, 1, [])


def test_a_link_back_up_the_tree_is_followed_once(tmp_path):
    (builders.series(tmp_path / "series") / "loop").symlink_to(tmp_path)
    assert len(scan(tmp_path).files) == 4


def test_opening_a_series_with_a_cut_file_fails_rather_than_renumber_its_slices(tmp_path):
    cut = save(tmp_path, [instance(height) for height in (0, 2, 4)])[1]
    cut.write_bytes(cut.read_bytes()[:-50])
    with pytest.raises(InputError, match=f"{cut.name}: its pixels are cut short"):
        open_images(tmp_path)


def test_a_missing_path_and_a_folder_without_images_are_named(tmp_path):
    with pytest.raises(InputError, match="gone: there is no such file"):
        open_images(tmp_path / "gone")
    with pytest.raises(InputError, match="no DICOM, NIfTI, PNG or JPEG images"):
        open_images(tmp_path)


def write_zip(path, entries, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("name", ["../outside.dcm", "/tmp/outside.dcm", "a/../../b", "..\\outside", "C:\\outside"])
def test_a_zip_with_a_path_that_escapes_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="leads outside the zip"):
        open_images(write_zip(tmp_path / "a.zip", {name: b"x"}))


def test_a_zip_bomb_is_refused_also_when_nested(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ZIP_RATIO_FREE_BYTES", limits.MIB)
    bomb = write_zip(tmp_path / "bomb.zip", {"zeros": bytes(4 * limits.MIB)})
    for path in (bomb, write_zip(tmp_path / "outer.zip", {"inner.zip": bomb.read_bytes()})):
        with pytest.raises(InputError, match="more than 200 times its size"):
            open_images(path)


def test_zips_nested_too_deep_are_refused(tmp_path):
    content = b""
    for depth in range(limits.ZIP_DEPTH + 1):
        content = write_zip(tmp_path / "a.zip", {"inner.zip" if depth else "file": content}).read_bytes()
    with pytest.raises(InputError, match="more than 3 deep"):
        open_images(tmp_path / "a.zip")


def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILES", 3)
    folder = builders.series(tmp_path / "series")
    for path in (folder, builders.zipped(tmp_path / "a.zip", folder)):
        with pytest.raises(InputError, match="more than 3 files"):
            open_images(path)


def test_a_cut_zip_and_an_unbounded_method_are_refused(tmp_path):
    whole = builders.zipped(tmp_path / "a.zip", builders.series(tmp_path / "series"))
    whole.write_bytes(whole.read_bytes()[:900])
    with pytest.raises(InputError, match="damaged or cut short"):
        open_images(whole)
    with pytest.raises(InputError, match="other than Deflate"):
        open_images(write_zip(tmp_path / "b.zip", {"a": b"x"}, zipfile.ZIP_BZIP2))


def test_pixel_bombs_are_refused_from_their_headers(tmp_path):
    png = builders.picture(tmp_path / "a.png").read_bytes()
    chunk = b"IHDR" + struct.pack(">II", 60_000, 60_000) + png[24:29]
    (tmp_path / "a.png").write_bytes(png[:12] + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[33:])
    header = nibabel.Nifti1Header()
    for slices in (20, 9000):
        header.set_data_shape((9000, 9000, slices))
        (tmp_path / f"{slices}.nii.gz").write_bytes(gzip.compress(header.binaryblock))
    save(tmp_path, [instance(0, Rows=60_000, Columns=60_000), instance(2, NumberOfFrames=10**9)])

    found = scan(tmp_path)

    assert found.stacks == []
    assert ["over the limit" in error.cause for error in found.failed] == [True] * 5


def test_a_damaged_zip_within_a_zip_costs_only_itself(tmp_path):
    (builders.series(tmp_path / "export") / "more.zip").write_bytes(b"PK\x03\x04 cut short")
    found = scan(builders.zipped(tmp_path / "a.zip", tmp_path / "export"))
    assert [(error.source.name, error.cause) for error in found.failed] == [
        ("a.zip/export/more.zip", "the zip is damaged or cut short")
    ]
    assert found.stacks[0].geometry.shape[0] == 4


def test_a_folder_that_cannot_be_listed_costs_only_itself(tmp_path, monkeypatch):
    def scandir(path, listed=os.scandir):
        if str(path).endswith("lost+found"):
            raise PermissionError(13, "Permission denied", path)
        return listed(path)

    (builders.series(tmp_path) / "lost+found").mkdir()
    monkeypatch.setattr(os, "scandir", scandir)
    found = scan(tmp_path)
    assert (len(found.stacks), [error.source.name for error in found.failed]) == (1, ["lost+found"])


def test_a_dicomdir_stands_for_its_disc(tmp_path):
    builders.series(tmp_path / "IMAGES")
    shutil.copy(builders.sample("DICOMDIR"), tmp_path / "DICOMDIR")
    assert open_images(tmp_path / "DICOMDIR")[0].geometry.shape[0] == 4


def test_echoes_that_were_all_given_one_uid_are_not_taken_for_copies(tmp_path):
    for echo in (10, 80):
        builders.series(tmp_path / str(echo), EchoTime=echo)
    assert [stack.echo_time for stack in open_images(tmp_path)] == [10, 80]


def test_a_nifti_file_whose_checksum_is_wrong_is_refused(tmp_path):
    content = bytearray(gzip.compress(builders.nifti(tmp_path / "a.nii", np.ones((40, 50, 60))).read_bytes(), 0))
    content[-20] ^= 1
    (tmp_path / "a.nii.gz").write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        open_images(tmp_path / "a.nii.gz")[0].volume()


def test_cifti_is_not_taken_for_images(tmp_path):
    with pytest.raises(InputError, match="CIFTI"):
        open_images(builders.nifti(tmp_path / "a.dconn.nii", np.ones((2, 3, 4)), intent_code=3001))


@pytest.mark.parametrize("channels", ["LA", "LLL", "LLLA"])
def test_grey_saved_with_more_channels_keeps_its_16_bits(tmp_path, channels):
    grey = builders.values(300).astype(np.uint16)
    planes = {"L": grey, "A": np.full_like(grey, 65535)}
    (tmp_path / "a.png").write_bytes(imagecodecs.png_encode(np.dstack([planes[name] for name in channels])))
    assert np.array_equal(open_images(tmp_path / "a.png")[0].frame(0), grey)


def test_inspect_leaves_out_compressed_files_that_are_cut_short(tmp_path):
    slices = [instance(height) for height in (0, 2, 4)]
    for dataset in slices:
        dataset.compress(RLELossless, generate_instance_uid=False)
    volume = np.random.default_rng(0).random((20, 30, 40))
    cut = [
        save(tmp_path, slices)[2],
        builders.picture(tmp_path / "a.png"),
        builders.nifti(tmp_path / "a.nii.gz", volume),
    ]
    for path in cut:
        path.write_bytes(path.read_bytes()[:-90])
    found = inspected(tmp_path, no_progress)
    assert sorted(error.source.name for error in found.failed) == sorted(path.name for path in cut)
    assert [stack.geometry.shape[0] for stack in found.stacks] == [2]
