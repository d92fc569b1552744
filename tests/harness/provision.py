"""Install the programs that the tests run: `python -m tests.harness.provision`."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests.harness.services import CHROMIUM, CONDA_BIN, find_program

ORTHANC_DICOMWEB = Path("/usr/share/orthanc/plugins/libOrthancDicomWeb.so")


@dataclass(frozen=True)
class Need:
    name: str
    is_met: Callable[[], object]
    debian: tuple[str, ...]
    conda: str = ""


NEEDS = [
    Need("PostgreSQL", lambda: find_program("initdb"), ("postgresql",), "postgresql"),
    Need("Redis", lambda: find_program("redis-server", "valkey-server"), ("redis-server",), "redis-server"),
    Need("Chromium", lambda: find_program(*CHROMIUM), ("chromium",)),
    Need("Orthanc with DICOMweb", ORTHANC_DICOMWEB.exists, ("orthanc", "orthanc-dicomweb")),
    Need("dcm2niix", lambda: find_program("dcm2niix"), ("dcm2niix",), "dcm2niix"),
    Need("curl", lambda: find_program("curl"), ("curl",), "curl"),
    Need("dciodvfy", lambda: find_program("dciodvfy"), ("dicom3tools",)),
]


def unmet() -> list[Need]:
    return [need for need in NEEDS if not need.is_met()]


def debian_packages() -> list[str]:
    return [package for need in unmet() for package in need.debian]


def from_debian() -> None:
    if unmet() and os.geteuid() == 0 and shutil.which("apt-get"):
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"])
        subprocess.run(["apt-get", "install", "-qq", "--no-install-recommends", *debian_packages()], env=environment)


def from_conda_forge() -> None:
    packages = [need.conda for need in unmet() if need.conda]
    if packages and (conda := find_program("micromamba", "mamba", "conda")):
        verb = "install" if CONDA_BIN.exists() else "create"
        subprocess.run(
            [conda, verb, "-y", "-p", CONDA_BIN.parent, "-c", "conda-forge", "--override-channels", *packages]
        )


if __name__ == "__main__":
    from_debian()
    from_conda_forge()
    if unmet():
        sys.exit(
            f"The tests need {', '.join(need.name for need in unmet())}. On Debian or Ubuntu:\n\n"
            f"    sudo apt-get install {' '.join(debian_packages())}\n"
        )
