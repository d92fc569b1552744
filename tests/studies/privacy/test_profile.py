import io
import re
import struct
import subprocess
import zipfile
from datetime import datetime

import pydicom
import pytest
from dicomanonymizer.dicom_anonymization_databases import dicomfields_2026c as table
from pydicom.datadict import DicomDictionary, dictionary_has_tag, dictionary_VR
from pydicom.filereader import read_dataset
from pydicom.uid import ImplicitVRLittleEndian

from gazemark.studies.batch import import_path
from gazemark.studies.exporting import export_series
from gazemark.studies.privacy.profile import HeaderCleaner
from gazemark.studies.privacy.pseudonyms import Pseudonyms
from gazemark.studies.sources import open_images
from gazemark.studies.sources.dicom.burned_in import hold_reason
from gazemark.studies.sources.dicom.header import read_header
from tests.harness.services import program
from tests.studies import builders
from tests.studies.builders import instance, item, save

KEY = Pseudonyms(b"one project")
MARKED = {
    "DA": "19610423",
    "TM": "131742",
    "DT": "19610423131742",
    "AS": "087Y",
    "UI": "1.2.3.987654321",
    "DS": "987654",
}
MARKED |= dict.fromkeys(("PN", "LO", "SH", "ST", "LT", "UT", "UC", "AE", "CS", "UR"), "ZEBEDEE") | {"OB": b"ZEBEDEE!"}


def cleaned_bytes(folder, dataset, key=KEY):
    (path,) = save(folder, [dataset])
    header = read_header(open_images(path)[0].sources[0])
    return HeaderCleaner(key, dataset.PatientID, dataset.StudyInstanceUID).clean(header.dataset)


def cleaned(folder, dataset, key=KEY):
    return read_dataset(io.BytesIO(cleaned_bytes(folder, dataset, key)), False, True)


@pytest.mark.parametrize("implicit", [False, True])
def test_no_attribute_of_the_standards_table_survives_at_any_depth(tmp_path, implicit):
    dataset, nested = instance(0), item()
    tags = [
        tag for tag in table.ALL_TAGS if len(tag) == 2 and tag[0] > 4 and tag[0] < 0x7FE0 and dictionary_has_tag(tag)
    ]
    for tag in (tag for tag in tags if dictionary_VR(tag) in MARKED):
        for target in (dataset, nested):
            target.add_new(tag, dictionary_VR(tag), MARKED[dictionary_VR(tag)])
    dataset.ReferencedImageSequence = [item(PurposeOfReferenceCodeSequence=[nested])]
    if implicit:
        dataset.file_meta.TransferSyntaxUID = ImplicitVRLittleEndian

    content = cleaned_bytes(tmp_path, dataset)

    assert len(nested) > 500
    assert [mark for mark in (b"ZEBEDEE", b"19610423", b"131742", b"087Y", b"987654") if mark in content] == []
    assert read_dataset(io.BytesIO(content), False, True).ReferencedImageSequence[0].PurposeOfReferenceCodeSequence


def test_what_the_table_does_not_list_goes_too(tmp_path):
    dataset = instance(0, Manufacturer="Acme for Quillfeather", ConvolutionKernel="B70f", StageName="MRN-4471902")
    dataset.private_block(0x0009, "ACME", create=True).add_new(0x01, "LO", "Quillfeather")
    dataset.add_new(0x0010_7777, "LO", "Quillfeather")
    dataset.add_new(0x6000_3000, "OW", b"Quillfeather")
    dataset.IconImageSequence = [item(Rows=1)]
    dataset.PartialViewDescription = "ask Barnaby"

    content = cleaned_bytes(tmp_path, dataset)
    result = read_dataset(io.BytesIO(content), False, True)

    assert [mark for mark in (b"Quillfeather", b"Barnaby", b"4471902", builders.ROOT.encode()) if mark in content] == []
    assert "IconImageSequence" not in result
    assert (result.ConvolutionKernel, result.PatientIdentityRemoved) == ("B70f", "YES")
    assert result.ImagePositionPatient == dataset.ImagePositionPatient


def test_people_and_ids_that_the_header_names_nowhere_else_go_too(tmp_path):
    dataset = instance(0, Manufacturer="Acme", ManufacturerModelName="QuillfeatherM")
    technical = re.compile("Manufacturer|Version|Kernel|Name|Filter|Nucleus|Method|Type|StackID|Creator|Cod")
    for tag, (vr, _, _, _, keyword) in DicomDictionary.items():
        if vr in ("LO", "SH", "UC") and tag >> 16 > 4 and tag not in dataset and not technical.search(keyword):
            dataset.add_new(tag, vr, "7741" if re.search("ID|Number|Date", keyword) else "Zebedee")
    dataset.AcquisitionProtocolName = "T2 Zebedee"
    dataset.ProcedureCodeSequence = [item(CodeValue="Zebedee", CodingSchemeDesignator="L", CodeMeaning="CT Zebedee")]
    dataset.AnatomicRegionSequence = [item(CodeValue="818981001", CodingSchemeDesignator="SCT", CodeMeaning="Belly")]

    result = cleaned(tmp_path, dataset)

    texts = [element for element in result.iterall() if element.VR in ("LO", "SH", "UC")]
    assert len(texts) > 100
    assert [element.keyword for element in texts if re.search("Zebedee|Quill|^7741$", str(element.value))] == []
    assert (result.Manufacturer, result.AcquisitionProtocolName) == ("Acme", "T2")
    assert result.AnatomicRegionSequence == dataset.AnatomicRegionSequence


def test_replacements_are_consistent_in_a_project_and_differ_between_projects(tmp_path):
    first = instance(0)
    second = instance(0, study="later", ReferencedImageSequence=[item(ReferencedSOPInstanceUID=first.SOPInstanceUID)])
    ours, later, theirs = (
        cleaned(tmp_path, first),
        cleaned(tmp_path, second),
        cleaned(tmp_path, first, Pseudonyms(b"2")),
    )

    assert ours.PatientID == later.PatientID != theirs.PatientID
    assert later.ReferencedImageSequence[0].ReferencedSOPInstanceUID == ours.SOPInstanceUID != theirs.SOPInstanceUID
    assert ours.SOPClassUID == first.SOPClassUID


def test_dates_move_and_intervals_stay(tmp_path):
    def moment(dataset, kind):
        return datetime.strptime(dataset.get(f"{kind}Date") + dataset.get(f"{kind}Time"), "%Y%m%d%H%M%S.%f")

    first = cleaned(tmp_path, instance(0, AcquisitionDate="20230612", AcquisitionTime="000001.5"))
    later = cleaned(tmp_path, instance(0, study="later", StudyDate="20230711"))

    assert moment(first, "Study") < datetime(2022, 6, 12)
    assert (moment(first, "Acquisition") - moment(first, "Study")).total_seconds() == 13.75 * 3600 + 1.5
    assert (moment(later, "Study") - moment(first, "Study")).days == 30


@pytest.mark.parametrize(
    ("group", "creator", "offset", "vr", "value"),
    [
        (0x0019, "SIEMENS MR HEADER", 0x0C, "IS", "800"),
        (0x0019, "SIEMENS MR HEADER", 0x0C, "OB", b"800 "),
        (0x0043, "GEMS_PARM_01", 0x39, "IS", ["1000000800", "8", "0", "0"]),
        (0x2001, "Philips Imaging DD 001", 0x03, "FL", 800.0),
        (0x2001, "Philips Imaging DD 001", 0x03, "OB", struct.pack("<f", 800)),
    ],
)
def test_b_values_are_lifted_from_private_tags(tmp_path, group, creator, offset, vr, value):
    dataset = instance(0, Modality="MR")
    dataset.private_block(group, "SOMEONE ELSE", create=True).add_new(offset, "IS", "5")
    dataset.private_block(group, creator, create=True).add_new(offset, vr, value)
    result = cleaned(tmp_path, dataset)
    assert result.DiffusionBValue == open_images(tmp_path)[0].b_value == 800
    assert not any(element.is_private for element in result)


@pytest.mark.parametrize(
    ("attributes", "is_held"),
    [
        ({}, False),
        ({"BurnedInAnnotation": "YES"}, True),
        ({"SOPClassUID": pydicom.uid.SecondaryCaptureImageStorage}, True),
        ({"SOPClassUID": pydicom.uid.MultiFrameTrueColorSecondaryCaptureImageStorage}, True),
        ({"SOPClassUID": pydicom.uid.SecondaryCaptureImageStorage, "BurnedInAnnotation": "NO"}, False),
        ({"Modality": "US"}, True),
        ({"Modality": "US", "BurnedInAnnotation": "NO"}, False),
        ({"ImageType": ["DERIVED", "SECONDARY", "SCREEN SAVE"]}, True),
        ({"SeriesDescription": "Dose Report"}, True),
        ({"SeriesDescription": "Low dose chest"}, False),
        ({"ImageType": ["DERIVED", "SECONDARY", "MPR"]}, False),
    ],
)
def test_which_images_are_held(attributes, is_held):
    assert bool(hold_reason(instance(0, **attributes))) == is_held


def validator_errors(path):
    said = subprocess.run([program("dciodvfy"), path], capture_output=True, text=True, errors="replace").stderr
    return {line for line in said.splitlines() if line.startswith("Error")}


def test_de_identified_instances_are_as_valid_as_the_originals(project, shared_data, tmp_path):
    prostate = zipfile.ZipFile(shared_data / "volumes/prostate_ProstateX-0218.zip")
    originals = [builders.sample(name) for name in ("CT_small.dcm", "MR_small_implicit.dcm", "eCT_Supplemental.dcm")]
    for original in (*originals, tmp_path / prostate.extract(prostate.namelist()[60], tmp_path)):
        series = import_path(project, original).lines[0].series
        (exported,) = export_series(series, tmp_path / "out").iterdir()
        assert validator_errors(exported) <= validator_errors(original)
        assert (pydicom.dcmread(exported).pixel_array == pydicom.dcmread(original).pixel_array).all()
