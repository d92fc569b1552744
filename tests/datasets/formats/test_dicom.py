"""SEG and SR, as dciodvfy, highdicom and a real Orthanc take them."""

import io
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import highdicom
import httpx
import numpy as np
import pytest
from pydicom import dcmread

from gazemark.datasets.omissions import Reason
from gazemark.platform.errors import InputError
from tests.datasets.builders import L_MASK, L_MILLIMETRES, in_order, millimetres
from tests.harness.services import program
from tests.studies import builders as images
from tests.studies.orthanc import running_orthanc


def errors_in(path):
    checked = subprocess.run([program("dciodvfy"), path], capture_output=True, text=True, errors="replace")
    lines = checked.stderr.splitlines()
    assert {"Segmentation", "Comprehensive3DSR"} & set(lines)
    return [line for line in lines if line.startswith("Error")]


def millimetres_of(segmentation):
    """By the standard's own formula, from the SEG's header alone."""
    shared = segmentation.SharedFunctionalGroupsSequence[0]
    across, down = np.reshape(shared.PlaneOrientationSequence[0].ImageOrientationPatient, (2, 3))
    between_rows, between_columns = shared.PixelMeasuresSequence[0].PixelSpacing
    frames = segmentation.pixel_array.reshape(-1, segmentation.Rows, segmentation.Columns)
    origins = [
        frame.PlanePositionSequence[0].ImagePositionPatient for frame in segmentation.PerFrameFunctionalGroupsSequence
    ]
    return in_order(
        [
            np.array(origins[frame], float) + column * between_columns * across + row * between_rows * down
            for frame, row, column in np.argwhere(frames)
        ]
    )


@pytest.fixture
def labelled(scene):
    series = scene.ct()
    scene.label(series, mask=L_MASK, code="SCT:4147007", side="left", uncertain=True)
    scene.label(series, (3.25, 4.5, 2), finding="Ödem \\ " + "ö" * 70, size_mm=12.3, location="upper lobe")
    scene.label(series, box=(9, 2, 0, 13, 4, 1), finding="box")
    scene.label(series, box=(1, 1, 3, 2, 2, 3), finding="flat box")
    scene.normal(scene.ct("B"))
    scene.label(scene.picture())
    return series


def test_dciodvfy_accepts_them_and_they_land_on_the_same_millimetres(scene, labelled):
    export = scene.export("dicom", images=True)
    assert (export["labels"], export["reasons"]) == (5, {Reason.NOT_DICOM: 1})
    derived = list(export["folder"].glob("*/*/*.dcm"))
    assert [errors_in(path) for path in derived] == [[]] * 3
    for path in export["folder"].rglob("*.dcm"):
        assert b"Quillfeather" not in path.read_bytes()

    [folder] = export["folder"].glob(f"*/{labelled.pk}")
    sources = {image.SOPInstanceUID: image for image in map(dcmread, (folder / "images").iterdir())}
    segmentation = highdicom.seg.segread(folder / "seg-1.dcm")
    assert millimetres_of(segmentation) == pytest.approx(L_MILLIMETRES, abs=0.001)
    assert {uid for _, _, uid in segmentation.get_source_image_uids()} <= sources.keys()

    report = highdicom.sr.srread(folder / "sr.dcm").content
    assert report[0].template_id == "1500"
    groups = [*report.get_planar_roi_measurement_groups(), *report.get_volumetric_roi_measurement_groups()]
    groups = {group.finding_type.meaning[:4]: group for group in groups}
    assert groups["mass"].referenced_segment.referenced_sop_instance_uid == segmentation.SOPInstanceUID
    assert groups["mass"].finding_type.value == "4147007"
    assert groups["mass"].get_measurements()[0].value == pytest.approx(L_MASK.sum() * 0.8 * 1.3 * 2, abs=0.01)
    point = groups["Ödem"].roi
    source = sources[point.ContentSequence[0].referenced_sop_instance_uid]
    found = highdicom.spatial.ImageToReferenceTransformer.for_image(source)(point.value)
    assert found == pytest.approx(millimetres([2], [4.5], [3.25]), abs=0.001)
    assert [region.value[[0, 2]].tolist() for region in groups["box"].roi] == [[[9, 2], [14, 5]]] * 2


@pytest.mark.parametrize("name", ["eCT_Supplemental.dcm", "CT_small.dcm", "RG3_UNCR.dcm"])
def test_real_multi_frame_single_slice_and_flat_images(scene, name):
    series = scene.imported(images.sample(name))
    scene.project.series.update(held=False)
    mask = np.zeros(series.geometry.shape, bool)
    mask[-1, :12, :16] = L_MASK[1]
    scene.label(series, mask=mask)
    scene.label(series, (40, 30, 0))
    export = scene.export("dicom")
    assert export["reasons"] == {}
    assert [errors_in(path) for path in export["folder"].rglob("*.dcm")] == [[], []]
    segmentation = dcmread(next(export["folder"].rglob("seg-1.dcm")))
    assert (segmentation.pixel_array == mask[-1]).all()
    if series.in_patient:
        voxels = np.argwhere(mask)[:, ::-1] @ series.geometry.affine[:3, :3].T + series.geometry.affine[:3, 3]
        assert millimetres_of(segmentation) == pytest.approx(in_order(voxels), abs=0.001)


def test_orthanc_takes_them_with_their_images_and_sending_twice_adds_nothing(scene, labelled, settings, tmp_path):
    (tmp_path / "orthanc").mkdir()
    with running_orthanc(tmp_path / "orthanc", []) as entry:
        settings.DICOMWEB_ARCHIVES = {"PACS": entry, "Locked": entry | {"password": "wrong"}}
        for _ in range(2):
            scene.export("dicom", archive="PACS")
        account = (entry["username"], entry["password"])
        with httpx.Client(base_url=entry["url"].removesuffix("/dicom-web"), auth=account, trust_env=False) as orthanc:
            assert len(orthanc.get("/studies").json()) == 2
            files = [orthanc.get(f"/instances/{name}/file").content for name in orthanc.get("/instances").json()]
            # A request of over a megabyte is sent in chunks.
            scene.label(scene.ct("large", heights=[0], pixels=images.values(0, 900, 700)))
            scene.export("dicom", archive="PACS")
            assert len(orthanc.get("/instances").json()) == len(files) + 2
        with pytest.raises(InputError, match="refused the credentials"):
            scene.export("dicom", archive="Locked")
    stored = [dcmread(io.BytesIO(file)) for file in files]
    assert sorted(dataset.Modality for dataset in stored) == ["CT"] * 8 + ["SEG", "SR", "SR"]
    [segmentation] = (dataset for dataset in stored if dataset.Modality == "SEG")
    assert millimetres_of(segmentation) == pytest.approx(L_MILLIMETRES, abs=0.001)
    referred = {
        item.ReferencedSOPInstanceUID for item in segmentation.ReferencedSeriesSequence[0].ReferencedInstanceSequence
    }
    assert referred <= {dataset.SOPInstanceUID for dataset in stored}


class TakesOnlySome(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        failed = {"00081198": {"vr": "SQ", "Value": [{"00081197": {"vr": "US", "Value": [0x0122]}}]}}
        self.send_response(202)
        self.send_header("Content-Type", "application/dicom+json")
        self.end_headers()
        self.wfile.write(json.dumps(failed).encode())


def test_an_archive_that_takes_only_some_files_fails_the_export(scene, settings):
    scene.label(scene.ct())
    with HTTPServer(("127.0.0.1", 0), TakesOnlySome) as archive:
        threading.Thread(target=archive.handle_request, daemon=True).start()
        settings.DICOMWEB_ARCHIVES = {"PACS": f"http://127.0.0.1:{archive.server_port}"}
        with pytest.raises(InputError, match="refused 1 of 5 files"):
            scene.export("dicom", archive="PACS")
