"""The counts that describe a snapshot."""

from collections import Counter
from typing import Any

import polars as pl

from gazemark.annotations.models import NORMAL
from gazemark.datasets.rows import IS_INCLUDED
from gazemark.datasets.splits import SPLITS

COUNTS = ("labels", "studies", "patients", "negatives")
NAMED_READINGS = 200
SHAPE = (
    pl.when(pl.col("mask").is_not_null())
    .then(pl.lit("mask"))
    .when(pl.col("x_min").is_not_null())
    .then(pl.lit("box"))
    .when(pl.col("x").is_not_null())
    .then(pl.lit("point"))
    .otherwise(pl.lit("unplaced"))
)
BREAKDOWNS = {
    "findings": pl.col("finding"),
    "shapes": SHAPE,
    "modalities": pl.col("modality"),
    "origins": pl.col("origin"),
    "statuses": pl.col("status"),
    "gaze_sources": pl.col("gaze_source"),
}


class Tally:
    """Takes frames in their order, in which the rows of a study lie together."""

    def __init__(self) -> None:
        self._by_split: Counter[tuple[str, str]] = Counter()
        self._breakdowns: dict[str, Counter[str]] = {name: Counter() for name in (*BREAKDOWNS, "left_out")}
        self._patients: set[str] = set()
        self._last_study = ""
        self._without_patient = self._simulated = 0
        self._simulated_readings: dict[str, str] = {}

    def add(self, frame: pl.DataFrame) -> None:
        self._breakdowns["left_out"].update(frame.filter(~IS_INCLUDED)["standing"])
        included = frame.filter(IS_INCLUDED)
        labels = included.filter(pl.col("finding") != NORMAL)
        for name, column in BREAKDOWNS.items():
            self._breakdowns[name].update(filter(None, labels.select(column).to_series().to_list()))
        self._by_split.update((split, "labels") for split in labels["split"].to_list())
        studies = included.unique("study", keep="first", maintain_order=True)
        for study, patient, split, finding in studies.select("study", "patient", "split", "finding").iter_rows():
            if study != self._last_study:
                self._add_study(patient, split, finding == NORMAL)
            self._last_study = study
        simulated = included.filter("simulated")
        self._simulated += len(simulated.filter(pl.col("finding") != NORMAL))
        for reading, study in simulated.select("reading", "study_name").unique(maintain_order=True).iter_rows():
            self._simulated_readings.setdefault(reading, study)

    def _add_study(self, patient: str | None, split: str, is_negative: bool) -> None:
        self._by_split[split, "studies"] += 1
        self._by_split[split, "negatives"] += is_negative
        if patient is None:
            self._without_patient += 1
        elif patient not in self._patients:
            self._patients.add(patient)
            self._by_split[split, "patients"] += 1

    def summary(self) -> dict[str, Any]:
        named = [{"id": reading, "study_name": study} for reading, study in self._simulated_readings.items()]
        return {
            **{count: sum(n for (_, name), n in self._by_split.items() if name == count) for count in COUNTS},
            **{name: dict(counter.most_common()) for name, counter in self._breakdowns.items()},
            "splits": {split: {count: self._by_split[split, count] for count in COUNTS} for split in SPLITS},
            "classes": sorted(self._breakdowns["findings"]),
            "studies_without_patient": self._without_patient,
            "simulated_labels": self._simulated,
            "simulated_readings": len(named),
            "first_simulated_readings": named[:NAMED_READINGS],
        }
