"""Install the pinned PyTorch into this environment: the CPU build unless the machine has an NVIDIA GPU."""

import shutil
import subprocess
import sys

VERSION = "2.13.0"
CPU_BUILDS = "https://download.pytorch.org/whl/cpu"


def installs(*arguments: str, quietly: bool = False) -> bool:
    command = [sys.executable, "-m", "pip", "install", "--quiet", *arguments]
    return subprocess.run(command, capture_output=quietly).returncode == 0


def main() -> bool:
    # Only on Linux does the ordinary package bring several gigabytes of CUDA.
    if sys.platform != "linux" or shutil.which("nvidia-smi"):
        return installs(f"torch=={VERSION}")
    cpu_build = ["--no-deps", f"torch=={VERSION}+cpu"]
    # A copy in pip's find-links folder saves the download.
    return installs("--no-index", *cpu_build, quietly=True) or installs("--index-url", CPU_BUILDS, *cpu_build)


if __name__ == "__main__":
    sys.exit(0 if main() else f"PyTorch {VERSION} could not be installed.")
