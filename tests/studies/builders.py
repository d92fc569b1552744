"""Small image files that are off-centre, non-square and oblique, and full of identity."""

import gzip
import zipfile
from pathlib import Path

import nibabel
import numpy as np
from PIL import Image
from pydicom import dcmread
from pydicom.data import get_testdata_file
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.uid import CTImageStorage, ExplicitVRLittleEndian, MRImageStorage, generate_uid
from scipy.spatial.transform import Rotation

ROWS, COLUMNS = 12, 16
SPACING = (0.8, 1.3)
"""Between rows, then between columns."""
ORIGIN = np.array([-31.5, 12.25, 77.0])
OBLIQUE = Rotation.from_euler("xyz", [23, -11, 37], degrees=True).as_matrix()
"""Its columns are the row direction, the column direction and the normal."""
SAGITTAL = np.array([[0, 0, -1], [1, 0, 0], [0, -1, 0]], float)
ROOT = "1.2.826.0.1.3680043.8.498.771"


def uid(*parts):
    return generate_uid(f"{ROOT}.", [str(part) for part in parts])


def values(level, rows=ROWS, columns=COLUMNS):
    """Every pixel differs from every other, and the first is `level`."""
    return (np.arange(rows * columns).reshape(rows, columns) * 7 + level).astype(np.int16)


def instance(
    height, *, axes=OBLIQUE, series=3, patient="MRN-4471902", study="first", tag="", pixels=None, **attributes
):
    """One slice, `height` mm along the normal. Its first pixel is ten times that, plus 100."""
    pixels = values(round(height * 10) + 100) if pixels is None else pixels
    dataset = Dataset()
    dataset.file_meta = FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
    dataset.SOPClassUID = MRImageStorage if attributes.get("Modality") == "MR" else CTImageStorage
    dataset.SOPInstanceUID = uid(patient, study, series, height, tag)
    dataset.StudyInstanceUID, dataset.SeriesInstanceUID = uid(patient, study), uid(patient, study, series)
    dataset.FrameOfReferenceUID = uid(patient, study, "frame")
    dataset.PatientID, dataset.PatientName, dataset.PatientBirthDate = patient, "Quillfeather^Marguerite", "19570314"
    dataset.PatientSex, dataset.StudyID, dataset.ReferringPhysicianName = "F", "5512", "Okonkwo^Barnaby"
    dataset.StudyDate, dataset.StudyTime, dataset.AccessionNumber = "20230611", "101500", f"ACC88213{study}"
    dataset.Modality, dataset.SeriesNumber, dataset.InstanceNumber = "CT", series, 1
    dataset.ImageType = ["ORIGINAL", "PRIMARY", "AXIAL"]
    dataset.ImagePositionPatient = [f"{value:.6f}" for value in ORIGIN + height * axes[:, 2]]
    dataset.ImageOrientationPatient = [f"{value:.9f}" for value in axes[:, :2].T.ravel()]
    dataset.PixelSpacing, dataset.SliceThickness = list(SPACING), 2
    dataset.Rows, dataset.Columns = pixels.shape[-2:]
    dataset.SamplesPerPixel, dataset.PhotometricInterpretation = 1, "MONOCHROME2"
    dataset.BitsAllocated, dataset.BitsStored, dataset.HighBit = 16, 16, 15
    dataset.PixelRepresentation = int(pixels.dtype.kind == "i")
    dataset.add_new("PixelData", "OW", pixels.tobytes())
    for keyword, value in attributes.items():
        setattr(dataset, keyword, value)
    return dataset


def item(**attributes):
    dataset = Dataset()
    dataset.update(attributes)
    return dataset


def save(folder, datasets):
    """Under names that are in no useful order and have no extension."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"IM{dataset.SOPInstanceUID[-7:]}" for dataset in datasets]
    for path, dataset in zip(paths, datasets, strict=True):
        dataset.save_as(path, enforce_file_format=True)
    return paths


def series(folder, heights=(0, 2, 4, 6), **options):
    save(folder, [instance(height, **options) for height in heights])
    return folder


def picture(path, seed=0, pixels=None, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    if pixels is None:
        pixels = np.random.default_rng(seed).integers(0, 256, (ROWS, COLUMNS), np.uint8)
    Image.fromarray(pixels).save(path, **options)
    return path


def lps_affine(step=2.0, axes=OBLIQUE):
    affine = np.eye(4)
    affine[:3, :3], affine[:3, 3] = axes * (SPACING[1], SPACING[0], step), ORIGIN
    return affine


def nifti(path, volume, affine=None, **header):
    """`volume` is (slices, rows, columns), with phases before that; `affine` leads to LPS."""
    path.parent.mkdir(parents=True, exist_ok=True)
    ras = np.diag([-1, -1, 1, 1]) @ (lps_affine() if affine is None else affine)
    image = nibabel.Nifti1Image(np.asarray(volume).T, ras)
    for field, value in header.items():
        image.header[field] = value
    nibabel.save(image, path)
    return path


def zipped(path, folder):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(file for file in folder.rglob("*") if file.is_file()):
            archive.write(file, file.relative_to(folder.parent))
    return path


def sample(name):
    """A file that comes with pydicom or pydicom-data."""
    return Path(get_testdata_file(name, download=False))


def mosaic(folder):
    """The Siemens header that comes with nibabel, given pixels."""
    with gzip.open(Path(nibabel.__file__).parent / "nicom/tests/data/siemens_dwi_1000.dcm.gz") as file:
        dataset = dcmread(file)
    dataset.PixelData = np.random.default_rng(0).integers(0, 4096, (dataset.Rows, dataset.Columns), np.uint16).tobytes()
    return save(folder, [dataset])[0]


def upload(client, api, folder):
    """Sends a folder as the browser does, and returns the finished upload."""
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    listed = [{"path": file.relative_to(folder).as_posix(), "size": file.stat().st_size} for file in files]
    started = client.post(f"{api}/uploads/", {"files": listed}).json()
    stream, size = b"".join(file.read_bytes() for file in files), started["chunk_size"]
    for number in started["missing"]:
        chunk = stream[number * size : (number + 1) * size]
        client.put(f"{api}/uploads/{started['id']}/chunks/{number}/", chunk, content_type="application/octet-stream")
    return client.post(f"{api}/uploads/{started['id']}/finish/").json()
