"""COCO, whose coordinates count from the corner of the first pixel and not from its centre."""

import json
import shutil
import tempfile
from contextlib import ExitStack
from itertools import count
from typing import IO, Any

import numpy as np
from django.conf import settings

from gazemark.datasets.formats.package import Package
from gazemark.datasets.formats.slices import FOLDERS, Picture, Section, write_pictures
from gazemark.datasets.samples import Sample

LISTS = ("images", "annotations")
VISIBLE = 2


def write_coco(package: Package) -> int:
    written, image_ids, annotation_ids = 0, count(1), count(1)
    with ExitStack() as stack:
        # Each list grows in a file of its own, so that none is ever in memory.
        lists = {
            (folder, name): stack.enter_context(tempfile.TemporaryFile(dir=settings.DATA_DIR))
            for folder in FOLDERS.values()
            for name in LISTS
        }
        for sample in package.samples():
            written += len(sample.rows)
            for picture in write_pictures(package, sample):
                _append(lists[picture.folder, "images"], image := _image(sample, picture, next(image_ids)))
                for section in picture.sections:
                    category = package.classes[section.label.finding] + 1
                    ids = {"id": next(annotation_ids), "image_id": image["id"], "category_id": category}
                    _append(lists[picture.folder, "annotations"], ids | _annotation(section, image))
        for folder in FOLDERS.values():
            with package.path(f"annotations/instances_{folder}.json").open("wb") as file:
                file.write(json.dumps(_head(package)).removesuffix("}").encode())
                for name in LISTS:
                    file.write(f', "{name}": ['.encode())
                    lists[folder, name].seek(0)
                    shutil.copyfileobj(lists[folder, name], file)
                    file.write(b"]")
                file.write(b"}\n")
    return written


def _head(package: Package) -> dict[str, Any]:
    categories = [
        {"id": index + 1, "name": name, "supercategory": "finding", "keypoints": ["point"], "skeleton": []}
        for name, index in package.classes.items()
    ]
    info = {"description": "Made with Gazemark", "version": package.snapshot.content_hash}
    return {"info": info, "licenses": [], "categories": categories}


def _append(file: IO[bytes], entry: dict[str, Any]) -> None:
    file.write(f"{',' if file.tell() else ''}\n{json.dumps(entry)}".encode())


def _image(sample: Sample, picture: Picture, number: int) -> dict[str, Any]:
    geometry = sample.series.geometry
    image = {"id": number, "file_name": f"{picture.stem}.png", "width": geometry.shape[2], "height": geometry.shape[1]}
    image |= {name: getattr(sample.first, name) for name in ("patient", "study_name", "series_id")}
    across, down = geometry.affine[:3, :2].T.tolist()
    plane = {"first_pixel": geometry.slice_origins[picture.slice].tolist(), "column_step": across, "row_step": down}
    return image | {"slice": picture.slice, "lps": plane if geometry.in_patient else None}


def _annotation(section: Section, image: dict[str, Any]) -> dict[str, Any]:
    label = section.label
    x, y = (label.x or 0) + 0.5, (label.y or 0) + 0.5
    has_point = label.slice == image["slice"]
    entry = {"label_id": label.id, "iscrowd": 0, "num_keypoints": int(has_point)}
    entry["keypoints"] = [x, y, VISIBLE] if has_point else [0, 0, 0]
    if section.pixels is None:
        return entry | {"bbox": [x, y, 0, 0], "area": 0}
    height, width = section.pixels.shape
    entry |= {"bbox": [section.left, section.top, width, height], "area": int(section.pixels.sum())}
    if label.mask:
        whole = np.zeros((image["height"], image["width"]), bool)
        whole[section.top : section.top + height, section.left : section.left + width] = section.pixels
        # Runs go down the columns, and the first is of background.
        edges = np.flatnonzero(np.diff(whole.ravel("F"), prepend=False))
        counts = np.diff(edges, prepend=0, append=whole.size).tolist()
        entry["segmentation"] = {"size": whole.shape, "counts": counts}
    return entry
