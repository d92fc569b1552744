"""The files that can be had of a graph, and of a comparison of readers."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from io import BytesIO

from gazemark.gaze.attention import comparison, figures
from gazemark.gaze.attention.analysis import Row
from gazemark.gaze.attention.measures import Measures
from gazemark.gaze.attention.regions import VERSION
from gazemark.gaze.attention.report import Report
from gazemark.gaze.attention.search import stays
from gazemark.platform.spreadsheets import csv_text

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "graphml": "application/graphml+xml",
    "json": "application/json",
    "png": "image/png",
}
NODE_COLUMNS = ("node", "image", "series", "phase", "x", "y", "slice", "lps_x", "lps_y", "lps_z")
NODE_COUNTS = ("samples", "self_loops", "dwell", "attention", "roi")
EDGE_COLUMNS = ("source", "target", "moves", "weight", "resistance", "sparse_weight")
REGION_COLUMNS = ("series", "x", "y", "slice", "dwell", "attention", "share", "start", "end")
MEASURE_COLUMNS = ("method", "edge_ratio", *(field.name for field in fields(Measures)))
SERIES_COLUMNS = ("series", "name", "dwell", "share", "coverage", "node_count", "edge_count", "comparison_error")
TRANSITION_COLUMNS = ("source", "source_name", "target", "target_name", "count")


def _csv(columns: Sequence[str], rows: Iterable[Row]) -> bytes:
    return csv_text(columns, rows).encode()


def _graph_json(report: Report, edge_ratio: float) -> bytes:
    return json.dumps({"version": VERSION, "graphs": [report.analysis.document(report.names, edge_ratio)]}).encode()


def _graphml(report: Report, edge_ratio: float) -> bytes:
    import networkx as nx

    def stated(row: Row) -> Row:
        return {name: value for name, value in row.items() if value is not None}

    document = report.analysis.document(report.names, edge_ratio)
    graph = nx.Graph(version=VERSION, edges_before=document["edges_before"], **stated(document["metrics"]))
    graph.add_nodes_from(enumerate(map(stated, document["nodes"])))
    graph.add_weighted_edges_from(document["edges"])
    file = BytesIO()
    nx.write_graphml(graph, file)
    return file.getvalue()


def _nodes(report: Report, _: float) -> bytes:
    nodes = report.analysis.nodes(report.names)
    return _csv(NODE_COLUMNS + NODE_COUNTS, ({"node": index, **node} for index, node in enumerate(nodes)))


def _edges(report: Report, edge_ratio: float) -> bytes:
    """Every edge of the clustered graph; those that the sparse one dropped have no `sparse_weight`."""
    analysis, network = report.analysis, report.analysis.graph.network
    sparse = analysis.draw.sparsify(edge_ratio)
    kept = dict(zip(sparse.kept.tolist(), sparse.network.weights.tolist(), strict=True))
    columns = (*network.edges.T, analysis.graph.moves, network.weights, analysis.resistances)
    rows = zip(*(column.tolist() for column in columns), map(kept.get, range(len(network.edges))), strict=True)
    return _csv(EDGE_COLUMNS, (dict(zip(EDGE_COLUMNS, row, strict=True)) for row in rows))


def _curves(report: Report) -> dict[str, list[Row]]:
    return {"by attention": report.analysis.curves, "uniform removal": report.analysis.uniform_curves}


def _measures(report: Report, _: float) -> bytes:
    return _csv(MEASURE_COLUMNS, ({"method": name, **row} for name, rows in _curves(report).items() for row in rows))


GRAPH_FILES: dict[str, Callable[[Report, float], bytes]] = {
    "graph.json": _graph_json,
    "graph.graphml": _graphml,
    "graph.png": lambda report, edge_ratio: figures.graph_figure(report.analysis, edge_ratio),
    "nodes.csv": _nodes,
    "edges.csv": _edges,
    "regions.csv": lambda report, _: _csv(REGION_COLUMNS, report.regions()),
    "measures.csv": _measures,
    "measures.png": lambda report, _: figures.measures_figure(_curves(report)),
    "depth.csv": lambda report, _: _csv(("start", "end", "series", "slice"), report.depth()),
    "depth.png": lambda report, _: figures.depth_figure(stays(report.path), report.titles),
    "series.csv": lambda report, _: _csv(SERIES_COLUMNS, report.series_rows),
    "transitions.csv": lambda report, _: _csv(TRANSITION_COLUMNS, report.transitions()),
}

READER_FILES: dict[str, Callable[[list[Row]], bytes]] = {
    "readers.csv": lambda scans: _csv(comparison.SCAN_COLUMNS, scans),
    "readers.png": lambda scans: figures.readers_figure(comparison.errors_by_reader(scans)),
}
