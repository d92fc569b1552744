"""Small JSON documents that people write by hand: recording.json and column mappings."""

import difflib
import json
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import column_key
from gazemark.platform.textfiles import open_unzipped

MAX_BYTES = 8 * 2**20
OWN_WORDS = {"missing": "is missing", "model_type": "must be a JSON object"}


class Document(BaseModel):
    """Keys may be in any case. Unknown keys are left alone, unless one looks like a misspelling of a known key."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, str_strip_whitespace=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        data = {column_key(key): value for key, value in data.items()}
        absent = cls.model_fields.keys() - data.keys()
        for key in data.keys() - cls.model_fields.keys():
            for meant in difflib.get_close_matches(key, absent, 1, 0.8):
                # Text where a list or an object belongs, as in "target": "tumour", is the user's own note.
                if not (isinstance(data[key], str) and isinstance(cls.model_fields[meant].default, tuple | dict)):
                    raise ValueError(f'has the key "{key}"; did you mean "{meant}"?')
        return {key: value for key, value in data.items() if value is not None}

    @classmethod
    def parse(cls, text: str | bytes, origin: Path | str) -> Self:
        try:
            return cls.model_validate(parse_json(text, origin))
        except ValidationError as error:
            raise InputError(f"{origin}: {_first_fault(error)}") from error

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.parse(read_small(path), path)


def _first_fault(error: ValidationError) -> str:
    first = error.errors()[0]
    cause = OWN_WORDS.get(first["type"]) or first["msg"].removeprefix("Value error, ")
    if key := ".".join(map(str, first["loc"])):
        # Pydantic's messages are sentences. Ours carry on from the key.
        cause = f'"{key}": {cause}' if cause[0].isupper() else f'"{key}" {cause}'
    return cause if cause.endswith("?") else f"{cause}."


def read_small(path: Path) -> bytes:
    with open_unzipped(path) as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: is larger than {MAX_BYTES // 2**20} MiB.")
    return content


def parse_json(text: str | bytes, origin: Path | str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{origin}: is not valid JSON ({error}).") from error
