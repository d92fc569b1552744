"""One long simulated reading as one graph, beside scikit-learn's Birch on raw samples and a dense pseudo-inverse."""

import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import Birch

from benchmarks.attention_readers import HABITS, simulate
from benchmarks.measuring import DATA, best_seconds, run_python
from gazemark.gaze.attention.analysis import Analysis
from gazemark.gaze.attention.clustering import renumber
from gazemark.gaze.attention.graph import RADIUS_MM, AttentionGraph, build_graph
from gazemark.gaze.attention.path import RATE, GazePath, trace_paths
from gazemark.gaze.attention.sparsify import EDGE_RATIO, draw_edges
from gazemark.gaze.folder import ImageSource, write_folder
from gazemark.gaze.recording import Recording
from gazemark.studies.coordinates import Geometry
from gazemark.studies.sources import open_images

SAMPLES = 314_000
CHEST = DATA / "volumes/chest_ct_LIDC-IDRI-0001.zip"


@dataclass(frozen=True)
class WholeChest:
    """The geometry of a full chest CT. The method reads no pixels."""

    geometry = Geometry((120, 512, 512), np.diag([0.7, 0.7, 2.5, 1]))
    study_key = frame_of_reference = "chest"


def gazemark(path: GazePath) -> AttentionGraph:
    graph = build_graph(path)
    Analysis(graph).draw.sparsify(EDGE_RATIO)
    return graph


def peer(path: GazePath) -> AttentionGraph:
    graph = AttentionGraph(path, renumber(Birch(threshold=RADIUS_MM, n_clusters=None).fit_predict(path.millimetres)))
    inverse, (i, j) = np.linalg.pinv(graph.network.laplacian(), hermitian=True), graph.network.edges.T
    draw_edges(graph.network, 0, inverse[i, i] + inverse[j, j] - 2 * inverse[i, j]).sample(EDGE_RATIO)
    return graph


def reading(stacks: Any, samples: int) -> Recording:
    return simulate(stacks, HABITS["mixed"], samples / RATE, seed=0)


def compare(title: str, stacks: Any) -> None:
    [(_, path)] = trace_paths(reading(stacks, SAMPLES))
    graph, ours = gazemark(path), best_seconds(lambda: gazemark(path))
    started = time.perf_counter()
    nodes = len(peer(path))
    theirs = time.perf_counter() - started
    print(f"{title}, {SAMPLES:,} samples, from points in millimetres to the sparse graph")
    print(
        f"  Gazemark {ours:.2f} s ({len(graph):,} nodes); Birch and pinv {theirs:.2f} s ({nodes:,} nodes): {theirs / ours:.1f}x"
    )
    [(_, long)] = trace_paths(reading(stacks, 10 * SAMPLES))
    tenfold = best_seconds(lambda: gazemark(long), 2)
    print(f"  ten times the samples: {tenfold:.2f} s, {tenfold / ours:.1f}x the time")


def write_readings(folder: Path) -> None:
    stacks = open_images(CHEST)
    for samples in (SAMPLES, 10 * SAMPLES):
        write_folder(folder / str(samples), reading(stacks, samples), [ImageSource(str(CHEST))], simulated=True)


def commands() -> None:
    print("gazemark attention, start-up, files and measures included")
    with tempfile.TemporaryDirectory() as scratch:
        # Apart, because a child's peak memory starts from that of its parent.
        run_python("-m", "benchmarks.attention", scratch)
        folders = {
            f"{samples:,} samples on the slab": Path(scratch, str(samples)) for samples in (SAMPLES, 10 * SAMPLES)
        }
        folders |= {name: DATA / "recordings" / name for name in ("chest", "scripted")}
        for name, folder in folders.items():
            cost = run_python("-m", "gazemark", "attention", folder, "--out", Path(scratch, "graph.json"))
            print(f"  {name}: {cost.seconds:.2f} s, {cost.peak_mb:.0f} MB")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        write_readings(Path(sys.argv[1]))
    else:
        commands()
        compare("A slab of 16 slices", open_images(CHEST))
        compare("A whole chest of 120 slices", [WholeChest()])
