"""Words as CSV: `word,start,end,probability`."""

import csv
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from gazemark.speech.words import Word


def write_words(words: Iterable[Word], path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["word", "start", "end", "probability"])
        writer.writerows(
            [word.text, f"{word.start:.3f}", f"{word.end:.3f}", f"{word.probability:.3f}"] for word in words
        )


def read_words(path: Path) -> tuple[Word, ...]:
    from gazemark.platform.tables import read_table

    table = read_table(path, required=("word", "start", "end"))
    starts, ends = table.numbers("start", complete=True), table.numbers("end", complete=True)
    table.refuse(ends < starts, "end", "lies before the word's start")
    beliefs = np.nan_to_num(table.numbers("probability"), nan=1) if table.has("probability") else np.ones(len(table))
    rows = zip(table.texts("word"), starts.tolist(), ends.tolist(), beliefs.tolist(), strict=True)
    return tuple(sorted((Word(*row) for row in rows if row[0]), key=lambda word: word.start))
