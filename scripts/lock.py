"""Pin every dependency but PyTorch and its GPU libraries, for all platforms: `make lock`."""

import re
import subprocess
import sys
from pathlib import Path

from install_torch import VERSION

TORCH_AND_GPU = re.compile(r"torch==|triton==|nvidia-|cuda-")
FOLDER = Path("requirements")


def pins(constraints: list[str], *options: str) -> list[str]:
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "client/pyproject.toml", *options]
    plain = ["--universal", "--python-version=3.11", "--no-header", "--no-annotate", "--constraints=-"]
    wanted = "\n".join([f"torch=={VERSION}", *constraints])
    resolved = subprocess.run([*command, *plain], input=wanted, text=True, stdout=subprocess.PIPE, check=True)
    return [line for line in resolved.stdout.splitlines() if not TORCH_AND_GPU.match(line)]


if __name__ == "__main__":
    everything = pins([], "--group=dev")
    to_run = pins(everything)
    for name, lines in {"run": to_run, "dev": [line for line in everything if line not in to_run]}.items():
        (FOLDER / f"{name}.txt").write_text("\n".join(["# Written by `make lock`.", *lines, ""]))
