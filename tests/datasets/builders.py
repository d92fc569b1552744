"""Labelled series, and an L-shaped mask whose millimetres are worked out here without Gazemark's geometry."""

import io
import json
import zipfile

import numpy as np
from asgiref.sync import async_to_sync

from gazemark.annotations import outlines
from gazemark.annotations.models import NORMAL, Annotation
from gazemark.gaze.models import Reading
from gazemark.studies.batch import import_path
from gazemark.studies.coordinates import Voxel
from gazemark.studies.references.packing import Box
from tests.studies import builders as images

HEIGHTS = (0, 2, 4, 6)
L_MASK = np.zeros((len(HEIGHTS), images.ROWS, images.COLUMNS), bool)
L_MASK[1, 2:8, 10] = L_MASK[1, 7, 10:14] = L_MASK[2, 6:8, 10] = True
# What a CT must have for dciodvfy, beyond the builder's own.
VALID_CT = {"RescaleSlope": 1, "RescaleIntercept": -1024, "KVP": 120, "AcquisitionNumber": 1}


def millimetres(slices, rows, columns):
    return in_order(np.column_stack([columns, rows, slices, np.ones(len(rows))]) @ images.lps_affine()[:3].T)


def in_order(points):
    points = np.array(points, float)
    return points[np.argsort(points @ [1, np.e, np.pi])]


L_MILLIMETRES = millimetres(*np.nonzero(L_MASK))


class Scene:
    """A project's images and labels, made directly, and the API that freezes and exports them."""

    def __init__(self, project, folder, client, api, run_jobs):
        self.project, self.folder, self.client, self.api, self.run_jobs = project, folder, client, api, run_jobs

    def imported(self, path):
        before = list(self.project.series.values_list("id", flat=True))
        import_path(self.project, path, lambda *_: None)
        return self.project.series.exclude(id__in=before).get()

    def ct(self, patient="A", study="first", series=3, heights=HEIGHTS, **options):
        folder = self.folder / f"{patient}-{study}-{series}"
        options = VALID_CT | {"patient": patient, "study": study, "series": series} | options
        return self.imported(images.series(folder, heights, **options))

    def picture(self, seed=0):
        return self.imported(images.picture(self.folder / f"picture-{seed}.png", seed))

    def reading(self, *shown, **fields):
        reading = Reading.objects.create(project=self.project, name="Mrs Doe", gaze_source="pointer", **fields)
        reading.series.add(*shown)
        return reading

    def label(self, series, at=(3.25, 4.5, 0), *, mask=None, box=None, finding="mass", status="accepted", **fields):
        words = [{"text": "Mrs Doe's", "start": 0, "end": 1, "keyword": False}]
        fields = {"origin": "dictation", "confidence": 0.8, "words": words, "slice": 0} | fields
        label = Annotation(project=self.project, series=series, finding=finding, status=status, **fields)
        if mask is not None or box:
            label.outline = (
                outlines.from_box(series, Box(*box)) if box else outlines.from_runs(series, outlines.runs_in(mask))
            )
            label.outline.save()
            at = outlines.point_in(label.outline, None)
        if at:
            label.place(Voxel(*at))
        label.save()
        return label

    def normal(self, series, **fields):
        return self.label(series, None, **{"finding": NORMAL, "origin": "person"} | fields)

    def made(self, kind, **body):
        response = self.client.post(f"{self.api}/{kind}/", body)
        assert response.status_code == 201, response.json()
        self.run_jobs()
        made = self.client.get(f"{self.api}/{kind}/{response.json()['id']}/").json()
        assert made["status"] == "succeeded", made["error"]
        return made

    def freeze(self, **body):
        return self.made("datasets", **{"name": "Gliomas", "validation": 0, "test": 0} | body)

    def get(self, path, **query):
        return body_of(self.client.get(f"{self.api}/{path}", query))

    def lines(self, path, **query):
        return [json.loads(line) for line in self.get(path, **query).splitlines()]

    def export(self, format, version=None, **options):
        """The export, with its bytes as `content` and, if it is a zip, unpacked as `folder`."""
        export = self.made("exports", format=format, version=version and version["id"], **options)
        export["content"] = self.get(f"exports/{export['id']}/download/")
        export["reasons"] = {entry["reason"]: entry["labels"] for entry in export["omitted"]}
        if export["file_name"].endswith(".zip"):
            export["folder"] = self.folder / export["id"]
            zipfile.ZipFile(io.BytesIO(export["content"])).extractall(export["folder"])
        return export


@async_to_sync
async def body_of(response):
    assert response.status_code == 200, response.content
    assert response["Content-Disposition"].startswith("attachment;")
    return b"".join([piece async for piece in response.streaming_content])
