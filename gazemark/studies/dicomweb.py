"""Searches, pulls from and sends to DICOMweb archives. Only addresses that the operator listed are ever contacted."""

import logging
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pydantic
from django.conf import settings

from gazemark.platform.errors import InputError
from gazemark.platform.progress import Progress
from gazemark.studies import limits

if TYPE_CHECKING:
    from dicomweb_client import DICOMwebClient

PAGE = 50
SENT_BYTES, SENT_INSTANCES = 32 * limits.MIB, 100
CONNECT_AND_READ_SECONDS = (5, 120)
AS_STORED = (("application/dicom", "*"),)

# Their messages quote addresses, which hold the ids and names searched for.
for library in ("dicomweb_client", "urllib3.connection", "urllib3.connectionpool"):
    logging.getLogger(library).setLevel(logging.CRITICAL)


class Archive(pydantic.BaseModel, extra="forbid"):
    """One entry of GAZEMARK_DICOMWEB_ARCHIVES."""

    url: pydantic.HttpUrl
    username: str = ""
    password: str = ""
    token: str = ""
    ca_bundle: str = ""
    projects: list[str] | None = None
    """The ids of the projects that may use it; all, if left out."""


@dataclass(frozen=True)
class Query:
    patient_id: str = ""
    patient_name: str = ""
    accession: str = ""
    modality: str = ""
    description: str = ""
    date_from: date | None = None
    date_to: date | None = None
    offset: int = 0


@dataclass(frozen=True)
class ArchiveStudy:
    """Identifiable. It is shown to the admin who searched, and kept nowhere."""

    study_uid: str
    patient_id: str
    patient_name: str
    date: date | None
    accession: str
    description: str
    modalities: list[str]
    series_count: int | None
    image_count: int | None


def archives_of(project_id: object) -> dict[str, Archive]:
    listed = {}
    for name, entry in settings.DICOMWEB_ARCHIVES.items():
        try:
            listed[name] = Archive.model_validate({"url": entry} if isinstance(entry, str) else entry)
        except pydantic.ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, (name, *fault["loc"])))
            raise InputError(f"GAZEMARK_DICOMWEB_ARCHIVES is wrong at {where}: {fault['msg']}.") from None
    return {name: a for name, a in listed.items() if a.projects is None or str(project_id) in a.projects}


def archive_named(name: str, project_id: object) -> Archive:
    if (archive := archives_of(project_id).get(name)) is None:
        raise InputError("The operator has listed no archive of that name for this project.")
    return archive


def search(archive: Archive, query: Query) -> tuple[list[ArchiveStudy], bool]:
    """One page of studies by QIDO-RS, and whether there are more."""
    days = "-".join(f"{day:%Y%m%d}" if day else "" for day in (query.date_from, query.date_to))
    filters = {
        "PatientID": _pattern(query.patient_id),
        "PatientName": _pattern(query.patient_name, "*"),
        "AccessionNumber": _pattern(query.accession),
        "ModalitiesInStudy": query.modality.upper(),
        "StudyDescription": _pattern(query.description, "*"),
        "StudyDate": "" if days == "-" else days,
    }
    wanted = {keyword: value for keyword, value in filters.items() if value}
    with _client(archive) as client:
        found = client.search_for_studies(
            limit=PAGE + 1, offset=query.offset, fields=["StudyDescription"], search_filters=wanted
        )
        return [_study(attributes) for attributes in found[:PAGE]], len(found) > PAGE


def pull(archive: Archive, study_uids: Sequence[str], folder: Path, progress: Progress) -> dict[int, str]:
    """Saves instance M of study N as `N/M`, by WADO-RS. Returns why each study that did not arrive whole did not."""
    failures, size = {}, 0
    for position, study_uid in enumerate(study_uids):
        (target := folder / str(position)).mkdir()
        try:
            for count, (dataset, fraction) in enumerate(_instances(archive, study_uid)):
                progress((position + fraction) / len(study_uids), f"Pulling study {position + 1} of {len(study_uids)}")
                dataset.save_as(target / str(count))
                size += (target / str(count)).stat().st_size
                if size > limits.UPLOAD_BYTES:
                    raise InputError(f"One pull brings at most {limits.UPLOAD_BYTES // limits.GIB} GiB.")
        except InputError as error:
            shutil.rmtree(target)
            failures[position] = str(error)
    if len(failures) == len(study_uids):
        raise InputError(failures[0])
    return failures


def store(archive: Archive, datasets: Iterable[Any]) -> None:
    """Sends by STOW-RS, in requests of bounded size. Raises unless the archive takes every instance."""
    batch, size = [], 0
    for dataset in datasets:
        batch.append(dataset)
        size += len(dataset.get("PixelData") or b"")
        if size >= SENT_BYTES or len(batch) >= SENT_INSTANCES:
            _store(archive, batch)
            batch, size = [], 0
    if batch:
        _store(archive, batch)


def _store(archive: Archive, datasets: list[Any]) -> None:
    with _client(archive) as client:
        # Taking only some is no HTTP error, but a 202 that lists the others.
        if refused := client.store_instances(datasets).get("FailedSOPSequence"):
            raise InputError(f"The archive refused {len(refused)} of {len(datasets)} files in one request.")


def _instances(archive: Archive, study_uid: str) -> Iterator[tuple[Any, float]]:
    """Each with the fraction of the study done."""
    with _client(archive) as client:
        found = client.search_for_studies(search_filters={"StudyInstanceUID": study_uid})
        if not found:
            raise InputError("The archive has no such study.")
        expected = _study(found[0]).image_count
        count = 0
        for count, dataset in enumerate(client.iter_study(study_uid, media_types=AS_STORED), 1):
            yield dataset, min(1, count / (expected or count + 100))
        if count < (expected or 1):
            raise InputError(f"The archive sent {count} of the study's {expected or 'unknown number of'} images.")


@contextmanager
def _client(archive: Archive) -> Iterator["DICOMwebClient"]:
    import requests
    from dicomweb_client import DICOMwebClient

    import gazemark.studies.sources.dicom  # noqa: F401 (it silences pydicom)

    class Session(requests.Session):
        def prepare_request(self, request: requests.Request) -> requests.PreparedRequest:
            prepared = super().prepare_request(request)
            prepared.url = str(prepared.url).replace("%2A", "*")  # See `_pattern`.
            return prepared

    with Session() as session:
        # A redirect, or a proxy from the environment, would lead somewhere that the operator did not list.
        session.max_redirects, session.trust_env = 0, False
        session.verify = archive.ca_bundle or True
        session.auth = (archive.username, archive.password) if archive.username else None
        session.headers.update({"Authorization": f"Bearer {archive.token}"} if archive.token else {})
        client = DICOMwebClient(str(archive.url).rstrip("/"), session, timeout=CONNECT_AND_READ_SECONDS)
        client.set_http_retry_params(retry=False)
        try:
            yield client
        except InputError:
            raise
        except requests.HTTPError as error:
            status = getattr(error.response, "status_code", 0)
            cause = (
                "refused the credentials that the operator set" if status in (401, 403) else "answered with an error"
            )
            raise InputError(f"The archive {cause} ({status}).") from None
        except requests.TooManyRedirects:
            raise InputError("The archive redirects elsewhere. The operator must list its final address.") from None
        except requests.exceptions.SSLError:
            raise InputError("The archive's certificate is not trusted. The operator can set `ca_bundle`.") from None
        except (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError):
            raise InputError("The archive cannot be reached, or stopped answering.") from None
        except Exception:
            raise InputError("The archive's answer is not DICOMweb. Its address may be wrong.") from None


def _pattern(text: str, around: str = "") -> str:
    """Orthanc 1.10 does not decode escapes in a query, so whatever would need one becomes a wildcard."""
    pattern = f"{around}{text}{around}" if text else ""
    return re.sub(r"[^A-Za-z0-9._-]+", "*", pattern) if re.search("[A-Za-z0-9]", text) else pattern


def _study(attributes: dict[str, Any]) -> ArchiveStudy:
    def values(tag: str) -> list[Any]:
        return [value for value in attributes.get(tag, {}).get("Value") or [] if value is not None]

    def text(tag: str) -> str:
        value = next(iter(values(tag)), "")
        return str(value.get("Alphabetic", "") if isinstance(value, dict) else value)

    try:
        day = date.fromisoformat(text("00080020"))
    except ValueError:
        day = None
    series_count, image_count = (int(text(tag)) if text(tag).isdigit() else None for tag in ("00201206", "00201208"))
    name = " ".join(filter(None, text("00100010").split("^")))
    modalities = list(map(str, values("00080061")))
    return ArchiveStudy(
        text("0020000D"),
        text("00100020"),
        name,
        day,
        text("00080050"),
        text("00081030"),
        modalities,
        series_count,
        image_count,
    )
