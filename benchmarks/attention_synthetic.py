"""The synthetic experiment of Khosravan et al. (section 3.2.1), beside uniform random removal of edges.

python -m benchmarks.attention_synthetic [CURVES.png]
"""

import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np

from gazemark.gaze.attention.analysis import Row
from gazemark.gaze.attention.clustering import cluster
from gazemark.gaze.attention.figures import MEASURES, measures_figure
from gazemark.gaze.attention.graph import AttentionGraph
from gazemark.gaze.attention.measures import EDGE_RATIOS, Yardstick
from gazemark.gaze.attention.network import Network
from gazemark.gaze.attention.path import RATE, GazePath
from gazemark.gaze.attention.sparsify import Sparse, draw_edges, refit, remove_uniformly
from gazemark.studies.coordinates import ImagePoints

POINTS, CUBE_MM = 5000, 100
RADIUS_MM = 10.6
"""The paper states no threshold. This one gives about its 196 clusters."""
PAPER_RATIO = 524 / 4269
SEEDS = range(10)
METHODS: dict[str, Callable[[Network, float, int], Sparse]] = {
    "Gazemark": lambda network, ratio, seed: draw_edges(network, seed).sparsify(ratio),
    "without the refit": lambda network, ratio, seed: draw_edges(network, seed).sample(ratio),
    "uniform removal": remove_uniformly,
    "uniform, with the refit": lambda network, ratio, seed: refit(remove_uniformly(network, ratio, seed), network),
}


def synthetic_network(seed: int) -> Network:
    points = np.random.default_rng(seed).uniform(0, CUBE_MM, (POINTS, 3))
    path = GazePath([], np.arange(POINTS) / RATE, np.zeros(POINTS, np.intp), ImagePoints(points), np.ones(POINTS))
    return AttentionGraph(path, cluster(points, RADIUS_MM)).network


def mean_measures(yardsticks: list[Yardstick], method: str, ratio: float) -> Row:
    rows = []
    for seed, yardstick in enumerate(yardsticks):
        network = yardstick.original
        sparse = METHODS[method](network, ratio, seed)
        plain = np.mean(np.square((network.laplacian() - sparse.network.laplacian()) / network.weights.max()))
        rows.append({**asdict(yardstick.measure(sparse)), "plain": plain})
    return {"edge_ratio": ratio, **{key: float(np.mean([row[key] for row in rows])) for key in rows[0]}}


def main(picture: Path | None) -> None:
    yardsticks = [Yardstick(synthetic_network(seed)) for seed in SEEDS]
    nodes, edges = np.mean([(one.original.size, len(one.original.edges)) for one in yardsticks], axis=0)
    print(f"Means of {len(SEEDS)} seeds. {POINTS} points: {nodes:.0f} clusters, {edges:.0f} edges (paper: 196, 4269)")
    print("ratio  method                   edges  parts  diameter  betweenness  relative MSE  MSE, largest weight 1")
    for ratio in (0.1, PAPER_RATIO, 0.2, 0.5, 0.9):
        for method in METHODS:
            row = mean_measures(yardsticks, method, ratio)
            measures = "".join(f"{row[name]:12.3f}" for name in MEASURES)
            print(f"{ratio:.3f}  {method:24}{row['edges']:6.0f}{row['components']:6.1f}{measures}{row['plain']:14.4f}")
    if picture:
        shown = "Gazemark", "uniform removal"
        curves = {method: [mean_measures(yardsticks, method, ratio) for ratio in EDGE_RATIOS] for method in shown}
        picture.write_bytes(measures_figure(curves))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
