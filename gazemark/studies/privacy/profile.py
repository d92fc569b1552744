"""The basic confidentiality profile of DICOM PS3.15, with the options for cleaned descriptions and shifted dates.

It is stricter than the standard's table: private and unknown attributes go, and so does every name, date, id and
long text that the table does not list. Short text is cleaned, unless equipment or a standard wrote it.
"""

import re
from datetime import timedelta
from enum import Enum, auto
from functools import cache
from typing import Any

from dicomanonymizer.dicom_anonymization_databases import dicomfields_2026c as table
from pydicom.datadict import dictionary_has_tag, dictionary_keyword, dictionary_VR, tag_for_keyword
from pydicom.dataelem import DataElement, RawDataElement
from pydicom.dataset import Dataset
from pydicom.filebase import DicomBytesIO
from pydicom.filewriter import write_data_element

from gazemark.studies.privacy.descriptions import Identity, clean_description
from gazemark.studies.privacy.pseudonyms import Pseudonyms
from gazemark.studies.sources.dicom import vendors
from gazemark.studies.sources.dicom.tags import EPOCH, as_text, parse_moment, text

DESCRIPTIONS = ("StudyDescription", "SeriesDescription", "ProtocolName", "ContrastBolusAgent", "BodyPartExamined")
SHIFTED_PAIRS = ("Study", "Series", "Acquisition", "Content")
SHIFTED_STAMPS = (
    "AcquisitionDateTime",
    "FrameAcquisitionDateTime",
    "FrameReferenceDateTime",
    "RadiopharmaceuticalStartDateTime",
)
NAMES = (
    "PatientName",
    "OtherPatientNames",
    "PatientBirthName",
    "PatientMotherBirthName",
    "ResponsiblePerson",
    "PhysiciansOfRecord",
    "ReferringPhysicianName",
    "PerformingPhysicianName",
    "OperatorsName",
    "RequestingPhysician",
    "NameOfPhysiciansReadingStudy",
)
CODES = ("PatientID", "OtherPatientIDs", "AccessionNumber", "PatientBirthDate")
SHORT_TEXT = ("LO", "SH", "UC")
TECHNICAL_TEXT = re.compile(
    "Manufacturer|Version|Kernel|SequenceName|Coil(Element)?Name|Filter|Nucleus|Correction|ReconstructionMethod"
    "|RescaleType|LUTType|StackID|PrivateCreator|CodeValue|CodeMeaning|CodingSchemeDesignator"
)
"""In the keywords of what equipment or a standard writes, rather than a person."""
IDENTIFIER = re.compile("ID|Identifi|Number|Address")
STANDARD_SCHEMES = frozenset({"DCM", "FMA", "LN", "NCIt", "RADLEX", "SCT", "SNM3", "SRT", "UCUM"})
PATIENT_GROUPS = (0x0010, 0x0038)
DUMMIES = {
    "DA": "19000101",
    "TM": "000000",
    "DT": "19000101000000",
    "AS": "000D",
    "PN": "Removed^",
    **dict.fromkeys((*SHORT_TEXT, "ST", "LT", "CS", "AE"), "REMOVED"),
}
OPTIONS = {
    "113100": "Basic Application Confidentiality Profile",
    "113105": "Clean Descriptors Option",
    "113107": "Retain Longitudinal Temporal Information Modified Dates Option",
}


class Action(Enum):
    KEEP = auto()
    REMOVE = auto()
    EMPTY = auto()
    DUMMY = auto()
    NEW_UID = auto()
    CLEAN = auto()
    SHIFT = auto()


class HeaderCleaner:
    """De-identifies the headers of one series. `patient` is the original id, or empty where there is none."""

    def __init__(self, pseudonyms: Pseudonyms, patient: str, study_uid: str) -> None:
        self._pseudonyms = pseudonyms
        self._name = pseudonyms.patient(patient) if patient else ""
        self._shift = pseudonyms.time_shift(patient or study_uid)
        self._encoded: dict[tuple[Any, ...], bytes] = {}
        self._identity = Identity()
        self._marks = _encode_all(_marks(self._name))

    def clean(self, dataset: Dataset) -> bytes:
        """The de-identified dataset, in explicit VR little endian and UTF-8."""
        if (identity := identity_in(dataset)) != self._identity or len(self._encoded) > 10_000:
            self._identity, self._encoded = identity, {}
        encoded = {int(tag): self._encode(dataset, element) for tag, element in list(dataset.items())}
        encoded |= self._marks | _encode_all(self._lifted(dataset))
        return b"".join(encoded[tag] for tag in sorted(encoded))

    def _encode(self, dataset: Dataset, element: DataElement | RawDataElement) -> bytes:
        tag = int(element.tag)
        if _action(tag) is Action.REMOVE:
            return b""
        # Nearly every attribute is the same in all files of a series, so each value is dealt with once.
        key = (tag, element.VR, element.value) if isinstance(element, RawDataElement) else None
        if key is None or key not in self._encoded:
            try:
                cleaned = self._cleaned(dataset, tag)
                result = b"" if cleaned is None else _encoded(cleaned)
            except Exception:
                # What cannot be parsed cannot be vouched for.
                result = b""
            if key is None:
                return result
            self._encoded[key] = result
        return self._encoded[key]

    def _cleaned(self, dataset: Dataset, tag: int) -> DataElement | None:
        action = _action(tag)
        if action is Action.REMOVE:
            return None
        element = dataset[tag]
        vr, value = element.VR, element.value
        if vr not in dictionary_VR(tag) and not {vr, dictionary_VR(tag)} <= {"DS", "IS", "FD", "FL", "US", "SS"}:
            return None
        if action is Action.EMPTY or element.is_empty:
            value = None
        elif vr == "SQ":
            value = [self._cleaned_item(item) for item in value]
        elif action is Action.NEW_UID:
            value = [self._pseudonyms.uid(uid) for uid in as_text(value).split("\\")]
        elif action is Action.DUMMY:
            value = DUMMIES.get(vr)
        elif action is Action.SHIFT:
            value = "".join(self._shifted(as_text(value)[:8], as_text(value)[8:]))
        elif action is Action.CLEAN or (vr in SHORT_TEXT and self._may_identify(dataset, element)):
            blank = "" if element.keyword in DESCRIPTIONS else DUMMIES[vr]
            value = [clean_description(part, self._identity) or blank for part in as_text(value).split("\\")]
        return DataElement(tag, vr, value)

    def _may_identify(self, dataset: Dataset, element: DataElement) -> bool:
        """Of technical text. A hospital's own codes say whatever its staff typed."""
        is_code = element.keyword.endswith(("CodeValue", "CodeMeaning", "CodingSchemeDesignator"))
        is_local = is_code and text(dataset, "CodingSchemeDesignator") not in STANDARD_SCHEMES
        return is_local or self._identity.occurs_in(as_text(element.value))

    def _cleaned_item(self, item: Dataset) -> Dataset:
        elements = [self._cleaned(item, int(tag)) for tag in list(item.keys())]
        return Dataset({element.tag: element for element in elements if element is not None})

    def _lifted(self, dataset: Dataset) -> dict[str, Any]:
        """Dates and times, which move in pairs, and the b-value, before its private tag goes."""
        values: dict[str, Any] = {}
        for kind in SHIFTED_PAIRS:
            date, time = text(dataset, f"{kind}Date"), text(dataset, f"{kind}Time")
            new_date, new_time = self._shifted(date or text(dataset, "StudyDate"), time)
            values |= {f"{kind}Date": new_date} if date else {}
            values |= {f"{kind}Time": new_time} if time else {}
        if text(dataset, "Modality") == "MR" and (b_value := vendors.b_value(dataset)) is not None:
            values["DiffusionBValue"] = b_value
        return values

    def _shifted(self, date: str, time: str) -> tuple[str, str]:
        moment = parse_moment(date, time or "00")
        if moment is None:
            return "", ""
        try:
            shifted = EPOCH + timedelta(seconds=moment + self._shift)
        except OverflowError:
            return "", ""
        return f"{shifted:%Y%m%d}".zfill(8), f"{shifted:%H%M%S.%f}" if time else ""


def identity_in(dataset: Dataset) -> Identity:
    names, codes = (tuple(text(dataset, keyword) for keyword in keywords) for keywords in (NAMES, CODES))
    return Identity.of(names, "\\".join(codes).split("\\"))


@cache
def _listed() -> dict[int, Action]:
    """Where the standard leaves a choice, the one that keeps the file valid."""
    groups = {
        Action.REMOVE: table.X_TAGS,
        Action.EMPTY: table.Z_TAGS + table.X_Z_TAGS,
        Action.DUMMY: table.D_TAGS + table.Z_D_TAGS + table.X_D_TAGS + table.X_Z_D_TAGS,
        Action.NEW_UID: table.U_TAGS,
    }
    actions = {tag[0] << 16 | tag[1]: action for action, tags in groups.items() for tag in tags if len(tag) == 2}
    ours = dict.fromkeys(DESCRIPTIONS, Action.CLEAN) | dict.fromkeys(SHIFTED_STAMPS, Action.SHIFT)
    ours |= dict.fromkeys(("ReferencedStudySequence", "SpecificCharacterSet"), Action.REMOVE)
    return actions | {tag_for_keyword(keyword) or 0: action for keyword, action in ours.items()}


@cache
def _action(tag: int) -> Action:
    # Private tags, group lengths, curves and overlays are not in this dictionary.
    if not dictionary_has_tag(tag) or tag >> 16 in (0x0000, 0x0002, 0x0004, 0x7FE0):
        return Action.REMOVE
    vr, keyword = dictionary_VR(tag), dictionary_keyword(tag)
    if (listed := _listed().get(tag)) is Action.DUMMY:
        return Action.REMOVE if vr == "SQ" else Action.NEW_UID if vr == "UI" else listed
    if listed is not None:
        return listed
    if tag >> 16 in PATIENT_GROUPS and keyword != "AnatomicalOrientationType":
        return Action.REMOVE
    if vr in SHORT_TEXT and not TECHNICAL_TEXT.search(keyword):
        return Action.DUMMY if IDENTIFIER.search(keyword) else Action.CLEAN
    if vr == "UI":
        is_a_kind = re.search("ClassUID|SyntaxUID|CodingScheme|ContextUID|MappingResource", keyword)
        return Action.KEEP if is_a_kind else Action.NEW_UID
    if vr in ("PN", "DA", "DT", "TM"):
        return Action.EMPTY
    is_opaque = vr in ("LT", "ST", "UT", "UR", "AE", "UN") or (vr == "OB" and keyword != "ICCProfile")
    return Action.REMOVE if is_opaque else Action.KEEP


def _marks(name: str) -> dict[str, Any]:
    codes = [Dataset() for _ in OPTIONS]
    for code, (value, meaning) in zip(codes, OPTIONS.items(), strict=True):
        code.CodeValue, code.CodingSchemeDesignator, code.CodeMeaning = value, "DCM", meaning
    return {
        "SpecificCharacterSet": "ISO_IR 192",
        "PatientName": f"{name}^" if name else "",
        "PatientID": name,
        "PatientIdentityRemoved": "YES",
        "DeidentificationMethod": "Gazemark, PS3.15 2026c",
        "DeidentificationMethodCodeSequence": codes,
        "LongitudinalTemporalInformationModified": "MODIFIED",
    }


def _encode_all(values: dict[str, Any]) -> dict[int, bytes]:
    tags = {tag_for_keyword(keyword) or 0: value for keyword, value in values.items()}
    return {tag: _encoded(DataElement(tag, dictionary_VR(tag), value)) for tag, value in tags.items()}


def _encoded(element: DataElement) -> bytes:
    buffer = DicomBytesIO()
    buffer.is_little_endian, buffer.is_implicit_VR = True, False
    write_data_element(buffer, element, ["ISO_IR 192"])
    return buffer.getvalue()
