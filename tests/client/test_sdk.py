"""The SDK, and the examples of its docs and the API's, against a real server."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from gazemark_client import Client, GazemarkError

from tests.exchange.builders import L_SHAPE
from tests.studies import builders

DOCS = Path(__file__).parents[2] / "docs"
VOXELS = np.stack([builders.values(level) for level in (-700, 100, 200, 300)])


def examples(page, language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.MULTILINE | re.DOTALL)
    assert blocks
    return "\n".join(blocks)


@pytest.fixture
def client(server, tmp_path, monkeypatch):
    """Of a project with one volume, a mask and a point on it, in a folder with the files that the examples name."""
    route = f"projects/{server.new_project()['id']}/tokens/"
    token = server.admin.post(route, json={"name": "SDK", "read_only": False}).json()["secret"]
    monkeypatch.setenv("GAZEMARK_URL", server.url)
    monkeypatch.setenv("GAZEMARK_TOKEN", token)
    monkeypatch.chdir(tmp_path)
    builders.nifti(tmp_path / "scans/head.nii.gz", VOXELS)
    Path("scans/manifest.csv").write_text("file,patient\nhead.nii.gz,A1\n")
    Path("labels.csv").write_text("image,slice,x,y\nscans/head.nii.gz,0,2.5,6\n")
    client = Client()
    assert client.upload("scans")["failures"] == []
    shapes = [
        {"runs": np.array(L_SHAPE), "x": np.nan, "finding": "mass"},
        {"slice": np.int64(3), "x": 1.5, "y": 10, "finding": "nodule"},
    ]
    client.import_labels([{"image": Path("head.nii.gz"), **shape} for shape in shapes], accept=True)
    return client


def test_the_sdk_examples_run(client, capsys):
    client.api.post("datasets/", repeatable=False, json={"name": "First", "validation": 0, "test": 0})
    names = {}
    exec(examples("sdk.md", "python"), names)
    [mass] = names["labels"].itertuples()
    assert (mass.x_min, mass.x_max, mass.has_mask, client.mask(mass.id)) == (9, 12, True, L_SHAPE)
    assert [mass.lps_x, mass.lps_y, mass.lps_z] == pytest.approx(
        (builders.lps_affine() @ [mass.x, mass.y, mass.slice, 1])[:3], abs=0.002
    )
    [sample] = names["train"]
    assert np.array_equal(sample["image"], VOXELS)
    findings = [names["train"].classes[index] for index in sample["classes"]]
    assert sample["points"][findings.index("nodule")].tolist() == [1.5, 10, 3]
    inside = [[level, row, first + step] for level, row, first, length in L_SHAPE for step in range(length)]
    assert np.argwhere(sample["mask"] == findings.index("mass") + 1).tolist() == inside
    assert "torch.Size([4, 12, 16])" in capsys.readouterr().out
    assert sorted(pl.read_parquet("labels.parquet")["finding"]) == ["mass", "nodule"]
    assert sorted(label["finding"] for label in names["mirror"].values()) == ["cyst", "mass", "nodule"]
    assert names["receive"]("whsec_AAAA", {}, b"{}") == 401
    assert len(names["studies"]) == 1


def test_the_api_examples_run(client, tmp_path):
    builders.zipped(tmp_path / "reading.zip", builders.picture(tmp_path / "more/one.png").parent)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PROJECT": client.api.base.rstrip("/"), "PATH": path, "no_proxy": "127.0.0.1"}
    done = subprocess.run(["bash", "-ec", examples("api.md", "sh")], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert client.api.get("annotations/counts/") == {"proposed": 2, "accepted": 3, "rejected": 0, "disputed": 0}


def test_failures_say_what_is_wrong(client, server):
    assert list(client.dataframe(finding="none such").dtypes.index) == list(client.dataframe().dtypes.index)
    with pytest.raises(GazemarkError, match="Did you mean finding"):
        client.dataframe(findings="mass")
    with pytest.raises(GazemarkError, match="no dataset version 7"):
        client.dataset(7)
    with pytest.raises(GazemarkError, match="unknown, revoked or expired"):
        Client(server.url, "wrong")
    Path("scans/cut.nii.gz").write_bytes(Path("scans/head.nii.gz").read_bytes()[:90])
    assert [name for name, _ in client.upload("scans")["failures"]] == ["scans/cut.nii.gz"]


def test_the_sdk_alone_loads_nothing_heavy():
    check = "import sys, gazemark_client; sys.exit(bool({'numpy', 'pandas', 'torch', 'django'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", check], check=True)
