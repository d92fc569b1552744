"""The shared recordings of real voices, with their reference word times."""

import json
import re
from pathlib import Path

from benchmarks.measuring import DATA
from gazemark.speech.words import Word


def real_voices() -> dict[Path, list[Word]]:
    voices = {path.with_suffix(".wav"): _aligned(path) for path in sorted((DATA / "speech/librivox").glob("*.json"))}
    grid = DATA / "speech/polyglotdb/acoustic_corpus.TextGrid"
    return voices | {grid.with_suffix(".wav"): _first_tier(grid)}


def _aligned(path: Path) -> list[Word]:
    rows = (row for row in json.loads(path.read_text())["w"] if row["t"][0].isalpha())
    return [Word(row["t"].partition("(")[0], row["b"], row["b"] + row["d"]) for row in rows]


def _first_tier(path: Path) -> list[Word]:
    intervals = re.findall(r'xmin = (\S+)\s+xmax = (\S+)\s+text = "(.*)"', path.read_text().partition("item [2]")[0])
    return [
        Word(text, float(start), float(end)) for start, end, text in intervals if text not in ("", "sil", "uh", "um")
    ]
