import json
from pathlib import Path

import click

from gazemark.annotations.label_file import image_path
from gazemark.cli.numbers import NumberRange
from gazemark.cli.progress import progress_bar
from gazemark.gaze.attention.analysis import Analysis, Row
from gazemark.gaze.attention.graph import RADIUS_MM, build_graph
from gazemark.gaze.attention.path import trace_paths
from gazemark.gaze.attention.regions import VERSION
from gazemark.gaze.attention.sparsify import EDGE_RATIO
from gazemark.gaze.folder import read_folder
from gazemark.platform.errors import InputError


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The JSON file to write.")
@click.option(
    "--edge-ratio",
    type=NumberRange(0, 1, min_open=True),
    default=EDGE_RATIO,
    show_default=True,
    help="The share of the edges to keep.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Fixes which edges are drawn.")
@click.option(
    "--radius-mm",
    type=NumberRange(0.1, 1000),
    help=f"The radius of a cluster.  [default: {RADIUS_MM:g}, less on a small field of view]",
)
@click.option("--curves", is_flag=True, help="Add the three measures at every edge ratio from 0.05 to 1.")
def command(folder: Path, out: Path, edge_ratio: float, seed: int, radius_mm: float | None, curves: bool) -> None:
    """Write the attention graphs of a recording folder: one for each study that was shown."""
    source = read_folder(folder)
    if out.resolve() in source.files:
        raise InputError(f"{out}: --out would overwrite a file of the recording.")
    beside = out.parent.resolve()
    names = [
        {"image": image.path and image_path(image.path, beside), "series": image.series, "phase": image.phase}
        for image in source.images
    ]
    paths = trace_paths(source.recording)
    graphs: list[Row] = []
    with progress_bar() as progress:
        for indices, path in paths:
            progress(len(graphs) / len(paths), f"Study {len(graphs) + 1} of {len(paths)}")
            analysis = Analysis(build_graph(path, radius_mm), seed)
            graphs.append(analysis.document([names[index] for index in indices], edge_ratio))
            if curves:
                graphs[-1]["curves"] = analysis.curves
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(json.dumps({"version": VERSION, "graphs": graphs}), "utf-8")
    if not any(graph["nodes"] for graph in graphs):
        click.echo(f"{folder}: no gaze fell on an image, so the graphs are empty.", err=True)
