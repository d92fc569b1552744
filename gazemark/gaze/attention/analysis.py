"""The whole method on one study's gaze, each step worked out when first asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gazemark.gaze.attention.graph import AttentionGraph
from gazemark.gaze.attention.measures import COMPARISON_RATIO, EDGE_RATIOS, Yardstick, laplacian_error
from gazemark.gaze.attention.path import RATE
from gazemark.gaze.attention.regions import region_nodes
from gazemark.gaze.attention.resistance import effective_resistances
from gazemark.gaze.attention.sparsify import EdgeDraw, Sparse, draw_edges, remove_uniformly
from gazemark.studies.coordinates import Floats

Row = dict[str, Any]

COMPARISON_SEEDS = 8
"""One draw's error at the comparison ratio rests on a few edges, so readers are compared by the mean of several."""


@dataclass(frozen=True, eq=False)
class Analysis:
    graph: AttentionGraph
    seed: int = 0

    @cached_property
    def resistances(self) -> Floats:
        return effective_resistances(self.graph.network)

    @cached_property
    def draw(self) -> EdgeDraw:
        return draw_edges(self.graph.network, self.seed, self.resistances)

    @cached_property
    def yardstick(self) -> Yardstick:
        return Yardstick(self.graph.network)

    def measures(self, edge_ratio: float) -> Row:
        return self._measured(self.draw.sparsify(edge_ratio), edge_ratio)

    @cached_property
    def curves(self) -> list[Row]:
        return [self.measures(ratio) for ratio in EDGE_RATIOS if len(self.graph.network.edges)]

    @cached_property
    def uniform_curves(self) -> list[Row]:
        network = self.graph.network
        ratios = EDGE_RATIOS if len(network.edges) else ()
        return [self._measured(remove_uniformly(network, ratio, self.seed), ratio) for ratio in ratios]

    def _measured(self, sparse: Sparse, edge_ratio: float) -> Row:
        return {"edge_ratio": edge_ratio, **vars(self.yardstick.measure(sparse))}

    def comparison_error(self) -> float | None:
        """Figure 13's measure of a reader. None where the graph has too few edges to lose one."""
        network = self.graph.network
        sparse = [self.draw.again(seed).sparsify(COMPARISON_RATIO) for seed in range(COMPARISON_SEEDS)]
        if len(sparse[0].kept) == len(network.edges):
            return None
        return sum(laplacian_error(network, one) for one in sparse) / len(sparse)

    def nodes(self, stacks: list[Row]) -> list[Row]:
        """The most attended first. `stacks` says how each stack of the path is to be named."""
        graph = self.graph
        regions = set(region_nodes(graph))
        in_patient = [stack.geometry.in_patient for stack in graph.path.stacks]
        columns = graph.stack, graph.centroids.round(2), graph.samples, graph.self_loops, graph.attention
        rows = zip(graph.voxels, *(column.tolist() for column in columns), strict=True)
        return [
            {
                **stacks[stack],
                "x": round(voxel.x, 2),
                "y": round(voxel.y, 2),
                "slice": voxel.slice,
                **dict(zip(("lps_x", "lps_y", "lps_z"), centroid if in_patient[stack] else [None] * 3, strict=True)),
                "samples": samples,
                "self_loops": loops,
                "dwell": round(samples / RATE, 3),
                "attention": attention,
                "roi": node in regions,
            }
            for node, (voxel, stack, centroid, samples, loops, attention) in enumerate(rows)
        ]

    def document(self, stacks: list[Row], edge_ratio: float) -> Row:
        """One entry of `graphs` in the JSON that the command and the API write."""
        sparse = self.draw.sparsify(edge_ratio)
        edges = zip(sparse.network.edges.tolist(), sparse.network.weights.tolist(), strict=True)
        return {
            "nodes": self.nodes(stacks),
            "edges": [[*ends, weight] for ends, weight in edges],
            "edges_before": len(self.graph.network.edges),
            "metrics": self._measured(sparse, edge_ratio),
        }
