"""Images whose right picture is known, and ways to read what a viewport really shows."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from playwright.sync_api import Locator, Page

from gazemark.studies.coordinates import Rect
from tests.studies.builders import instance, save

AXIAL = np.eye(3)

# The viewer leaves software WebGL alone. This makes it pass for a graphics card, so that the shaders are tested too.
PRETEND_GPU = """
const getParameter = WebGL2RenderingContext.prototype.getParameter;
WebGL2RenderingContext.prototype.getParameter = function (name) {
    const value = getParameter.call(this, name);
    if (name === this.MAX_TEXTURE_IMAGE_UNITS) window.lastContext = this;
    return typeof value === "string" ? value.replace(/swiftshader/gi, "Card") : value;
};
"""


def write_series(folder: Path, volume: Any, heights: Any = None, axes: Any = AXIAL, **tags: Any) -> None:
    """A DICOM series. Those written into one folder share a patient, a study and a frame of reference."""
    levels = zip(range(len(volume)) if heights is None else heights, volume, strict=True)
    save(folder, [instance(height, axes=axes, patient=folder.name, pixels=pixels, **tags) for height, pixels in levels])


def imported(server: Any, folder: Path) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """A new project with the folder's files in it, and its series."""
    project = server.new_project()
    base = f"projects/{project['id']}"
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    files = [("file", (path.name, path.read_bytes())) for path in paths]
    server.admin.post(f"{base}/uploads/direct/", files=files).raise_for_status()
    assert [job["error"] for job in server.finished_jobs(project)] == [""]
    return project, server.admin.everything(f"{base}/series/")


def address_of(project: dict[str, Any], series: dict[str, Any]) -> str:
    return f"/projects/{project['id']}/studies/{series['study']}?series={series['id']}"


def drawn(page: Page, series: dict[str, Any]) -> Locator:
    """The viewport that shows a series, once what was last asked of it is on the canvas."""
    viewport = page.locator(f"figure[data-series='{series['id']}'][aria-busy=false]")
    viewport.wait_for()
    page.evaluate("async () => { for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame) }")
    return viewport


def image_rect(viewport: Locator) -> Rect:
    """Where the viewport says that the image lies, in CSS pixels from the page's corner."""
    box = viewport.bounding_box()
    assert box
    left, top, width, height = map(float, str(viewport.get_attribute("data-rect")).split(","))
    return Rect(box["x"] + left, box["y"] + top, width, height)


def screen_pixels(viewport: Locator) -> Any:
    """The whole page in device pixels, black but for what the viewport's canvas shows."""
    style = (
        "* { visibility: hidden !important; background: black !important } canvas { visibility: visible !important }"
    )
    return np.asarray(Image.open(io.BytesIO(viewport.page.screenshot(style=style))).convert("RGB"), float)
