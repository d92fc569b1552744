"""A clustered path as bytes: one NumPy record array, after a byte that gives the format."""

from collections.abc import Sequence

import numpy as np

from gazemark.gaze.attention.graph import AttentionGraph
from gazemark.gaze.attention.path import GazePath
from gazemark.platform.errors import InputError
from gazemark.studies.coordinates import ImagePoints
from gazemark.studies.stack import Stack

FORMAT = b"\x01"
ROW = np.dtype([("time", "<f8"), ("stack", "<u4"), ("voxel", "<f4", 3), ("mm_per_degree", "<f4"), ("node", "<u4")])


def pack(graph: AttentionGraph) -> bytes:
    path, rows = graph.path, np.empty(len(graph.path), ROW)
    rows["time"], rows["stack"], rows["voxel"] = path.time, path.stack, path.voxels
    rows["mm_per_degree"], rows["node"] = path.mm_per_degree, graph.node
    return FORMAT + rows.tobytes()


def unpack(packed: bytes, stacks: Sequence[Stack]) -> AttentionGraph:
    if not packed.startswith(FORMAT):
        raise InputError("Another version of Gazemark stored this attention graph. Process the reading again.")
    rows = np.frombuffer(packed, ROW, offset=len(FORMAT))
    time, voxels, mm_per_degree = (rows[name].astype(float) for name in ("time", "voxel", "mm_per_degree"))
    path = GazePath(stacks, time, rows["stack"].astype(np.intp), ImagePoints(voxels), mm_per_degree)
    return AttentionGraph(path, rows["node"].astype(np.intp))
