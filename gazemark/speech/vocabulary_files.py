"""Vocabularies for the command line: presets by name, and CSV files of `finding,synonyms,code`."""

import re
from collections.abc import Sequence
from pathlib import Path

from gazemark.platform.errors import InputError
from gazemark.speech.vocabulary import DEFAULT, PRESETS, Finding, Vocabulary, check_terms, merged


def choose_vocabulary(names: Sequence[str]) -> Vocabulary:
    return merged(PRESETS.get(name.lower()) or read_vocabulary(Path(name)) for name in names) if names else DEFAULT


def read_vocabulary(path: Path) -> Vocabulary:
    from gazemark.platform.tables import read_table

    if not path.is_file():
        raise InputError(f"{path}: no such vocabulary file or preset. The presets are {', '.join(PRESETS)}.")
    table = read_table(path, required=("finding",))
    names, synonyms, codes = (
        table.texts(column) if table.has(column) else [""] * len(table) for column in ("finding", "synonyms", "code")
    )
    findings = tuple(
        Finding(
            " ".join(name.split()),
            tuple(filter(None, (synonym.strip() for synonym in re.split("[,;|]", others)))),
            code,
        )
        for name, others, code in zip(names, synonyms, codes, strict=True)
        if name
    )
    try:
        check_terms([[finding.name, *finding.synonyms] for finding in findings])
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return Vocabulary(findings, DEFAULT.ignored)
