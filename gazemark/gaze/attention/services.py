from typing import cast
from uuid import uuid5

from django.db import transaction

from gazemark.gaze.attention.analysis import Analysis
from gazemark.gaze.attention.graph import AttentionGraph, build_graph
from gazemark.gaze.attention.maps import coverage
from gazemark.gaze.attention.models import StudyAttention
from gazemark.gaze.attention.packing import pack
from gazemark.gaze.attention.path import RATE, trace_paths
from gazemark.gaze.attention.regions import VERSION, Region, regions_of
from gazemark.gaze.attention.search import drilling_index, split_by_series
from gazemark.gaze.models import Reading
from gazemark.gaze.services import load_recording
from gazemark.platform.progress import Progress, no_progress
from gazemark.studies.models import Series


def store_attention(reading: Reading, progress: Progress = no_progress) -> list[Region]:
    """Replace the reading's attention graphs. The regions' stacks are those of `load_recording(reading)`."""
    progress(0, "Tracing the gaze")
    paths = trace_paths(load_recording(reading))
    rows: list[StudyAttention] = []
    regions: list[Region] = []
    for position, (indices, path) in enumerate(paths):
        progress(0.1 + 0.85 * position / len(paths), f"Clustering the gaze on study {position + 1} of {len(paths)}")
        graph = build_graph(path)
        found = regions_of(graph, indices)
        rows.append(_row(reading, position, graph, len(found)))
        regions += found
    with transaction.atomic():
        StudyAttention.objects.filter(reading=reading).delete()
        StudyAttention.objects.bulk_create(rows, batch_size=100)
    return regions


def _row(reading: Reading, position: int, graph: AttentionGraph, region_count: int) -> StudyAttention:
    path = graph.path
    series = cast(list[Series], path.stacks)
    covered = [coverage(gaze, series[stack].geometry) for stack, gaze in split_by_series(path).items()]
    return StudyAttention(
        id=uuid5(reading.id, series[0].study_key),
        project_id=reading.project_id,
        reading=reading,
        study_id=series[0].study_id,
        position=position,
        version=VERSION,
        start=path.time[0] if len(path) else None,
        end=path.time[-1] + 1 / RATE if len(path) else None,
        dwell=len(path) / RATE,
        node_count=len(graph),
        edge_count=len(graph.network.edges),
        region_count=region_count,
        coverage=sum(covered) / len(covered),
        drilling_index=drilling_index(path),
        comparison_error=Analysis(graph).comparison_error(),
        stacks=[str(one.id) for one in series],
        packed=pack(graph),
    )
