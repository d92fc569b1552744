"""Images with one bright spot, and where a screenshot shows it: a truth that owes nothing to the page's own sums."""

import base64
import io
import zipfile
from pathlib import Path

import numpy as np
import pydicom
from PIL import Image
from playwright.sync_api import Page

from tests.harness.services import wait_until

PICTURE_SPOT = (311, 74)
WIDEST_SPOT = 40


def spotted(rows: int, columns: int, x: int, y: int, value: int, dtype: type) -> np.ndarray:
    pixels: np.ndarray = np.zeros((rows, columns), dtype)
    pixels[y - 1 : y + 2, x - 1 : x + 2] = value
    return pixels


def spotted_picture(path: Path, spot: tuple[int, int] = PICTURE_SPOT) -> Path:
    Image.fromarray(spotted(300, 420, *spot, 255, np.uint8)).save(path)
    return path


def spot_in(rows: int, columns: int, series_number: int) -> tuple[int, int]:
    """Off-centre, and different in each series."""
    return round(columns * 0.62) + series_number % 7, round(rows * 0.36) - series_number % 5


def spotted_dicom(source: Path, path: Path) -> Path:
    """A zip of DICOM with its real geometry, and a spot for pixels."""
    with zipfile.ZipFile(source) as original, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in (name for name in original.namelist() if name.endswith(".dcm")):
            image = pydicom.dcmread(io.BytesIO(original.read(name)))
            x, y = spot_in(image.Rows, image.Columns, int(image.SeriesNumber))
            image.set_pixel_data(spotted(image.Rows, image.Columns, x, y, 1000, np.uint16), "MONOCHROME2", 16)
            image.WindowCenter, image.WindowWidth = 500, 1000
            with copy.open(name, "w") as file:
                file.write(_encoded(image))
    return path


def _encoded(image: pydicom.Dataset) -> bytes:
    image.save_as(buffer := io.BytesIO())
    return buffer.getvalue()


def spot_on_page(page: Page, viewport: int = 0) -> tuple[float, float]:
    """In CSS pixels. It waits for a tooltip to go, whose text is as white as the spot."""
    return wait_until(lambda: _lone_spot(page, viewport), "one spot on the screen", 60)


def _screenshot(page: Page) -> bytes:
    if page.viewport_size:
        return page.screenshot()
    # Playwright would crop a real window that is zoomed.
    return base64.b64decode(page.context.new_cdp_session(page).send("Page.captureScreenshot")["data"])


def _lone_spot(page: Page, viewport: int) -> tuple[float, float] | None:
    box, ratio = page.locator("figure").nth(viewport).bounding_box(), page.evaluate("devicePixelRatio")
    assert box
    shot = np.asarray(Image.open(io.BytesIO(_screenshot(page))).convert("RGB"))
    # The page's own text and lines are tinted, so only the image is pure grey.
    red, green, blue = shot.transpose(2, 0, 1)
    rows, columns = np.nonzero((red == green) & (red == blue) & (red > 60))
    x, y = (columns + 0.5) / ratio, (rows + 0.5) / ratio
    inside = (x > box["x"]) & (x < box["x"] + box["width"]) & (y > box["y"]) & (y < box["y"] + box["height"])
    x, y, light = x[inside], y[inside], red[rows, columns][inside].astype(float)
    if len(x) and max(np.ptp(x), np.ptp(y)) < WIDEST_SPOT:
        return np.average(x, weights=light), np.average(y, weights=light)
    return None
