"""A throw-away Orthanc with its DICOMweb plugin."""

import json
import subprocess
from contextlib import contextmanager

import httpx

from tests.harness.services import free_port, program, wait_until

PLUGIN = "/usr/share/orthanc/plugins/libOrthancDicomWeb.so"
ACCOUNT = {"username": "gazemark", "password": "only for this test"}


@contextmanager
def running_orthanc(folder, files):
    """Yields its entry for GAZEMARK_DICOMWEB_ARCHIVES."""
    port = free_port()
    configuration = {
        "HttpPort": port,
        "DicomServerEnabled": False,
        "RemoteAccessAllowed": False,
        "AuthenticationEnabled": True,
        "RegisteredUsers": {ACCOUNT["username"]: ACCOUNT["password"]},
        "StorageDirectory": str(folder),
        "IndexDirectory": str(folder),
        "Plugins": [PLUGIN],
    }
    (folder / "orthanc.json").write_text(json.dumps(configuration))
    command = [program("Orthanc"), str(folder / "orthanc.json")]
    client = httpx.Client(
        base_url=f"http://127.0.0.1:{port}", auth=tuple(ACCOUNT.values()), trust_env=False, timeout=60
    )

    def answers():
        try:
            return client.get("/dicom-web/studies").is_success
        except httpx.TransportError:
            return False

    with client, subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(answers, "Orthanc")
            for file in files:
                client.post("/instances", content=file.read_bytes()).raise_for_status()
            yield {"url": f"http://127.0.0.1:{port}/dicom-web", **ACCOUNT}
        finally:
            process.kill()
