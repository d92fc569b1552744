"""One long simulated reading as one graph, beside scikit-learn's Birch on raw samples and a dense pseudo-inverse."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.attention_readers import HABITS, open_volume, simulate
from benchmarks.measuring import DATA, best_seconds, run_python
from gazemark.gaze.attention.analysis import Analysis
from gazemark.gaze.attention.clustering import renumber
from gazemark.gaze.attention.graph import RADIUS_MM, AttentionGraph, build_graph
from gazemark.gaze.attention.path import RATE, GazePath, trace_paths
from gazemark.gaze.attention.sparsify import EDGE_RATIO, draw_edges
from gazemark.gaze.folder import ImageSource, write_folder
from gazemark.gaze.recording import Recording
from gazemark.studies.sources import open_images

SAMPLES = 314_000


def gazemark(path: GazePath) -> int:
    analysis = Analysis(build_graph(path))
    return analysis.draw.sparsify(EDGE_RATIO).network.size


def peer(path: GazePath) -> int:
    from sklearn.cluster import Birch

    graph = AttentionGraph(path, renumber(Birch(threshold=RADIUS_MM, n_clusters=None).fit_predict(path.millimetres)))
    inverse, (i, j) = np.linalg.pinv(graph.network.laplacian(), hermitian=True), graph.network.edges.T
    resistances = inverse[i, i] + inverse[j, j] - 2 * inverse[i, j]
    return draw_edges(graph.network, 0, resistances).sample(EDGE_RATIO).network.size


def whole_chest(folder: Path) -> Path:
    """A blank volume with the extent of a chest CT. The method reads no pixels."""
    import nibabel

    blank = nibabel.Nifti1Image(np.zeros((128, 128, 120), np.uint8), np.diag([2.8, 2.8, 2.5, 1]))
    nibabel.save(blank, folder / "chest.nii.gz")
    return folder / "chest.nii.gz"


def long_reading(image: Path, samples: int) -> Recording:
    return simulate(open_images(image), HABITS["mixed"], samples / RATE, seed=0)


def compare(title: str, image: Path) -> None:
    [(_, path)], [(_, long)] = (trace_paths(long_reading(image, count)) for count in (SAMPLES, 10 * SAMPLES))
    nodes = [gazemark(path)]
    ours, theirs = best_seconds(lambda: gazemark(path)), best_seconds(lambda: nodes.append(peer(path)), 1)
    tenfold = best_seconds(lambda: gazemark(long), 2)
    print(f"{title}: {SAMPLES:,} samples, from points in millimetres to the sparse graph")
    print(f"  Birch and pinv         {theirs:5.2f} s  {nodes[1]:,} nodes")
    print(f"  Gazemark               {ours:5.2f} s  {nodes[0]:,} nodes, {theirs / ours:.1f}x as fast")
    print(f"  ten times the samples  {tenfold:5.2f} s  {tenfold / ours:.1f}x the time")


def write_readings(folder: Path) -> None:
    image = whole_chest(folder)
    for samples in (SAMPLES, 10 * SAMPLES):
        write_folder(folder / str(samples), long_reading(image, samples), [ImageSource(str(image))], simulated=True)


def main(scratch: Path) -> None:
    # In a process of its own, because a child's peak memory starts from that of its parent.
    run_python("-m", "benchmarks.attention", scratch)
    folders = {name: DATA / "recordings" / name for name in ("chest", "scripted")}
    folders |= {f"whole chest, {count:,} samples": scratch / str(count) for count in (SAMPLES, 10 * SAMPLES)}
    print("gazemark attention, with start-up, files and measures")
    for name, folder in folders.items():
        cost = run_python("-m", "gazemark", "attention", folder, "--out", scratch / "graph.json")
        print(f"  {name:32}{cost.seconds:6.2f} s{cost.peak_mb:6.0f} MB")
    compare("A slab of 16 slices", open_volume("chest")[0])
    compare("A whole chest of 120 slices", whole_chest(scratch))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        write_readings(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as temporary:
            main(Path(temporary))
