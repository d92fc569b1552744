"""What the API tells about one stored graph."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from io import BytesIO
from uuid import UUID

import numpy as np

from gazemark.gaze.attention.analysis import Analysis, Row
from gazemark.gaze.attention.figures import thinned
from gazemark.gaze.attention.graph import build_graph
from gazemark.gaze.attention.maps import coverage, draw_layer, lay_over
from gazemark.gaze.attention.models import StudyAttention
from gazemark.gaze.attention.packing import unpack
from gazemark.gaze.attention.path import RATE, GazePath
from gazemark.gaze.attention.regions import regions_of
from gazemark.gaze.attention.search import series_of, split_by_series, stays, transitions
from gazemark.platform.errors import InputError
from gazemark.studies.models import Series
from gazemark.studies.values import grey_levels

KEPT_REPORTS = 12
"""A page asks for one report many times, a slice or a ratio at a time; a comparison, for one of each reader."""


@dataclass(frozen=True, eq=False)
class Report:
    """A series is named by the id of the first of its phases that was shown."""

    series: list[Series]
    analysis: Analysis

    @property
    def path(self) -> GazePath:
        return self.analysis.graph.path

    def narrowed(self, series: UUID | None = None, seed: int = 0) -> "Report":
        """For the gaze on one series alone, clustered by itself as in figure 15 of Khosravan et al."""
        analysis = self._by_series[series_of(self.path)[self._stack(series)]] if series else self.analysis
        return Report(self.series, Analysis(analysis.graph, seed) if seed else analysis)

    @cached_property
    def names(self) -> list[Row]:
        """For each stack."""
        return [{"image": str(one.id), "series": one.number, "phase": one.phase} for one in self.series]

    @cached_property
    def titles(self) -> list[str]:
        """For each stack, the name of its series in words."""
        firsts = [self.series[stack] for stack in series_of(self.path)]
        return [(f"#{one.number} " * (one.number is not None) + one.description).strip() or "Image" for one in firsts]

    def regions(self) -> list[Row]:
        return [
            {
                "series": self._series_ids[region.stack],
                **region.point._asdict(),
                "dwell": region.dwell,
                "attention": region.attention,
                "share": region.share,
                "start": region.interval[0],
                "end": region.interval[1],
            }
            for region in regions_of(self.analysis.graph, range(len(self.series)))
        ]

    @cached_property
    def series_rows(self) -> list[Row]:
        return [
            {
                "series": self.series[stack].id,
                "name": self.titles[stack],
                "dwell": len(analysis.graph.path) / RATE,
                "share": len(analysis.graph.path) / max(len(self.path), 1),
                "coverage": coverage(analysis.graph.path, self.series[stack].geometry),
                "node_count": len(analysis.graph),
                "edge_count": len(analysis.graph.network.edges),
                "comparison_error": analysis.comparison_error(),
            }
            for stack, analysis in sorted(self._by_series.items(), key=lambda item: self.series[item[0]].number or 0)
        ]

    def transitions(self) -> list[Row]:
        return [
            {
                "source": self.series[source].id,
                "source_name": self.titles[source],
                "target": self.series[target].id,
                "target_name": self.titles[target],
                "count": count,
            }
            for source, target, count in transitions(self.path)
        ]

    def depth(self) -> list[Row]:
        ids = self._series_ids
        return [
            {"start": start, "end": end, "series": ids[stack], "slice": at}
            for start, end, stack, at in stays(self.path)
        ]

    def scene(self) -> Row:
        graph, rows = self.analysis.graph, thinned(len(self.path))
        return {
            "samples": len(self.path),
            "points": self.path.millimetres[rows].round(1).tolist(),
            "point_nodes": graph.node[rows].tolist(),
            "point_breaks": np.flatnonzero(np.diff(np.r_[0, np.cumsum(~self.path.linked)][rows])).tolist(),
            "nodes": self.analysis.nodes(self.names),
            "centroids": graph.centroids.round(1).tolist(),
            "edges": graph.network.edges[self.analysis.draw.order].tolist(),
            "connected_from": int(self.analysis.draw.forest.sum()),
        }

    def map(self, layer: str, series: UUID | None = None, slice: int | None = None, background: bool = True) -> bytes:
        """A PNG. Without a slice it holds the gaze of all, over the one that was looked at longest."""
        stack = self._stack(series)
        shown = self.series[stack]
        if slice is not None and slice >= shown.slices:
            raise InputError(f"slice: This series has the slices 0 to {shown.slices - 1}.")
        picture = draw_layer(layer, self.path, stack, slice)
        if background:
            looks = np.bincount(self.path.voxels[self.path.stack == stack, 2].astype(np.intp), minlength=1)
            frame = shown.frame(int(looks.argmax()) if slice is None else slice)
            picture = lay_over(picture, grey_levels(frame, shown.window_center, shown.window_width, shown.inverted))
        file = BytesIO()
        picture.save(file, "PNG", compress_level=1)
        return file.getvalue()

    def _stack(self, series: UUID | None) -> int:
        if series is None:
            return int(np.bincount(self.path.stack, minlength=1).argmax())
        for stack, one in enumerate(self.series):
            if one.id == series:
                return stack
        raise InputError("series: This series was not shown in this reading of the study.")

    @cached_property
    def _series_ids(self) -> list[UUID]:
        return [self.series[stack].id for stack in series_of(self.path)]

    @cached_property
    def _by_series(self) -> dict[int, Analysis]:
        paths = split_by_series(self.path)
        return {
            stack: Analysis(build_graph(path)) if len(paths) > 1 else self.analysis for stack, path in paths.items()
        }


def report_on(row: StudyAttention) -> Report:
    return _load(row.id, row.created_at)


@lru_cache(KEPT_REPORTS)
def _load(row_id: UUID, created_at: datetime) -> Report:
    """`created_at` is part of the cache's key: a row that is derived again has a later one."""
    ids, packed = StudyAttention.objects.values_list("stacks", "packed").get(id=row_id)
    found = Series.objects.in_bulk(ids)
    series = [found[UUID(one)] for one in ids]
    return Report(series, Analysis(unpack(bytes(packed), series)))
