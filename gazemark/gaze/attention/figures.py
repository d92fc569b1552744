"""The graphs and plots as pictures for a paper or a slide."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any

import numpy as np

from gazemark.gaze.attention.analysis import Analysis, Row
from gazemark.gaze.attention.regions import region_nodes
from gazemark.gaze.attention.search import Stay

DENSE_POINTS = 6000
"""The dense graph is drawn from at most this many evenly spaced samples."""
MEASURES = {
    "diameter_ratio": "Diameter ratio",
    "betweenness_correlation": "Rank correlation of betweenness",
    "laplacian_mse": "Laplacian error (relative MSE)",
}


def graph_figure(analysis: Analysis, edge_ratio: float) -> bytes:
    """The dense, the clustered and the sparse graph side by side, as in figure 9 of Khosravan et al."""
    from mpl_toolkits.mplot3d.art3d import Line3DCollection

    graph, figure = analysis.graph, _figure(13, 4.6)
    dense, *reduced = figure.subplots(1, 3, subplot_kw={"projection": "3d"})
    rows = thinned(len(graph.path))
    dense.plot(*graph.path.millimetres[rows].T, color="0.6", linewidth=0.3)
    dense.scatter(*graph.path.millimetres[rows].T, c=graph.node[rows] % 20, cmap="tab20", s=3)
    dense.set_title(f"Dense: {len(graph.path):,} samples")
    colours = np.where(np.isin(np.arange(len(graph)), region_nodes(graph)), "tab:orange", "tab:blue")
    sizes = 2 + min(160, 4000 / (len(graph) + 1) + 8) * graph.attention / graph.attention.max(initial=1e-9)
    networks = {"Clustered": graph.network, "Sparse": analysis.draw.sparsify(edge_ratio).network}
    for axes, (title, network) in zip(reduced, networks.items(), strict=True):
        if len(network.edges):
            axes.add_collection3d(Line3DCollection(graph.centroids[network.edges], colors="0.45", linewidths=0.4))
        axes.scatter(*graph.centroids.T, c=colours, s=sizes, depthshade=False)
        axes.set(xlim=dense.get_xlim(), ylim=dense.get_ylim(), zlim=dense.get_zlim())
        axes.set_title(f"{title}: {len(graph):,} nodes, {len(network.edges):,} edges")
    for axes in (dense, *reduced):
        axes.set(xlabel="x (mm)", ylabel="y (mm)", zlabel="z (mm)")
        axes.set_box_aspect(None, zoom=0.85)
    return _png(figure)


def measures_figure(curves: Mapping[str, Sequence[Row]]) -> bytes:
    figure = _figure(12, 3.6)
    for axes, (measure, title) in zip(figure.subplots(1, 3), MEASURES.items(), strict=True):
        for name, rows in curves.items():
            axes.plot([row["edge_ratio"] for row in rows], [row[measure] for row in rows], ".-", label=_plain(name))
        axes.set(title=title, xlabel="Edge ratio", xlim=(0, 1.02))
        axes.grid(alpha=0.3)
    axes.legend()
    return _png(figure)


def depth_figure(stays: Sequence[Stay], names: Sequence[str]) -> bytes:
    """Slice against time, with a line for each name. `names` has one for each stack."""
    figure = _figure(12, 3.6)
    axes = figure.subplots()
    for name in dict.fromkeys(names):
        rows = [stay for stay in stays if names[stay.stack] == name]
        slices, starts, ends = np.array([(stay.slice, stay.start, stay.end) for stay in rows]).reshape(-1, 3).T
        axes.hlines(slices, starts, ends, f"C{len(axes.collections)}", linewidth=3, label=_plain(name))
    axes.set(xlabel="Time (s)", ylabel="Slice (from 0)")
    axes.yaxis.get_major_locator().set_params(integer=True)
    figure.legend(loc="outside lower center", ncols=4)
    return _png(figure)


def readers_figure(errors: Mapping[str, Sequence[float]]) -> bytes:
    """Each reader's error across scans, as in figure 13 of Khosravan et al."""
    figure = _figure(min(3 + 1.4 * len(errors), 30), 4)
    axes = figure.subplots()
    if errors:
        axes.boxplot(list(errors.values()), tick_labels=[_plain(name) for name in errors], showfliers=False)
    for place, values in enumerate(errors.values(), 1):
        axes.plot(np.full(len(values), place), values, "o", alpha=0.6)
    axes.tick_params("x", labelrotation=15)
    axes.set(ylabel=MEASURES["laplacian_mse"], title="At edge ratio 0.9, a point for each scan")
    return _png(figure)


def thinned(count: int) -> slice:
    return slice(None, None, count // DENSE_POINTS + 1)


def _figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure

    return Figure((width, height), dpi=130, layout="constrained")


def _plain(text: str) -> str:
    """Matplotlib would read what stands between two dollar signs as a formula."""
    return text.replace("$", r"\$")


def _png(figure: Any) -> bytes:
    file = BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()
