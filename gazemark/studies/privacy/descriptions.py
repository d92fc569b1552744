"""Cleans free text by keeping only what is known to be about imaging. A name can hide anywhere else."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

LONGEST = 64
LETTERS = re.compile(r"[^\W\d_]+")
WORD = re.compile(r"[^\W_]+")
TOKEN = re.compile(r"[a-z](?=[A-Z]{3})|[^\W\d_]+|\d+")
DROPPED = "\0"
DROPPED_WITH_NUMBERS = re.compile(rf"{DROPPED}(?:[-_ .:#=]*\d{{2,}}(?![a-z\d]|\.\d))*", re.IGNORECASE)
"""A number that follows an unknown word, as in `MRN 4471` or `age 93`, is not known to be about imaging either."""
MONTH = r"(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ber|ust)|ch|il|[eyt])?(?![a-z])"
NEVER_KEPT = re.compile(
    "|".join(
        [
            r"\S+@\S+",
            rf"(?:\d{{1,4}}[-/. ]*)?{MONTH}(?:[-/., ]*\d{{1,4}}(?!\d)){{0,2}}",
            r"(?<!\d)\d{1,4}([-/._:])\d{1,2}\1\d{2,4}(?!\d)",  # Dates and times.
            r"(?<!\d)\d{1,2}[/:]\d\d(?!\d)",
            r"\(?\d{2,4}\)?(?:[-. ]\d{2,4}){2,}|\d{3}-\d{4}",  # Telephone and insurance numbers.
            r"(?<![\d.])\d{5,}|\.\d{5,}",
            r"(?<![b\d])(?<!b[=_ -])(?:19|20)\d\d(?!\d)",  # A year, unless it is a b-value.
            r"(?<![a-z\d])\d{1,3} ?(?:y/o|y|yo|yrs?|years?)(?![a-z])",
            r"(?<![a-z])(?:(?:dr|prof|mrs|miss|mme|herr|frau)[.\s_]|m[rs]\.)[\s_]*[^\W\d_]+",
            r"(?<![a-z\d.])(?:[a-z]\. ?)+[a-z]\b",  # Initials.
            r"(?:(?<![a-z])(?:patient|pt)|#)[-_ .:#]*\d+",
        ]
    ),
    re.IGNORECASE,
)
DOTTED = re.compile(r"(?<![\w.])(?:a\.p|p\.a|i\.v)\b")
SEQUENCE = re.compile(r"t[12](?:w|gd|ce|c|n|f)?|flair|adc|dwi|dce|swi|pet|ct", re.IGNORECASE)
LONE_LETTERS = frozenset("bclorstwx")
"""As in `b=800`, `+C`, `L MLO`, `W/O` and `T spine`."""


@dataclass(frozen=True)
class Identity:
    """The names and numbers that one header gives for its patient and the staff."""

    words: frozenset[str] = frozenset()
    codes: tuple[str, ...] = ()

    @classmethod
    def of(cls, names: Iterable[str], codes: Iterable[str]) -> "Identity":
        words = frozenset(word.casefold() for name in names for word in LETTERS.findall(name) if len(word) > 1)
        return cls(words, tuple(code.casefold() for code in codes if len(code) > 2))

    @classmethod
    def of_patient(cls, patient: str) -> "Identity":
        """From a manifest, which may give a name in the place of an id."""
        return cls.of([] if re.search(r"\d", patient) else [patient], [patient])

    def occurs_in(self, text: str) -> bool:
        folded = text.casefold()
        has_word = any(len(word) > 2 and word in self.words for word in LETTERS.findall(folded))
        # A long name is unmistakable even where it is run together with something else.
        parts = [*(word for word in self.words if len(word) > 5), *(code for code in self.codes if len(code) > 3)]
        return has_word or any(part in folded for part in parts)

    def removed_from(self, text: str) -> str:
        for known in (*self.codes, *self.words):
            text = re.sub(rf"(?<![^\W_]){re.escape(known)}(?![^\W_])", " ", text, flags=re.IGNORECASE)
        return " ".join(text.split())


NOBODY = Identity()


@lru_cache(maxsize=256)
def clean_description(text: str, identity: Identity = NOBODY) -> str:
    """`t2_tse_tra Smith 12.03.2020` becomes `t2_tse_tra`."""
    text = DOTTED.sub(lambda found: found[0].replace(".", ""), text[: 4 * LONGEST])
    for code in identity.codes:
        text = re.sub(re.escape(code), " ", text, flags=re.IGNORECASE)
    numbers = {digits for code in identity.codes for digits in re.findall(r"\d{3,}", code)}

    def kept(token: re.Match[str]) -> str:
        folded = token[0].casefold()
        if folded.isdigit():
            return "" if folded in numbers else token[0]
        return token[0] if folded not in identity.words and _is_about_imaging(token) else DROPPED

    text = DROPPED_WITH_NUMBERS.sub(" ", TOKEN.sub(kept, NEVER_KEPT.sub(" ", text)))
    text = re.sub(r"[^\w .,+\-=/()*%<>&:]|\(\W*\)", " ", text, flags=re.ASCII)
    return re.sub(r"[_.,:/-]* [ _.,:/]*", " ", text).strip(" _.,:/-=&")[:LONGEST].strip()


def sequence_in_name(file_name: str) -> str:
    """The one thing kept of a file's name: a word such as T1GD or FLAIR."""
    return " ".join(part.upper() for part in re.split(r"[\W_]+", file_name) if SEQUENCE.fullmatch(part))[:LONGEST]


@cache
def _vocabulary() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("imaging_words.txt").read_text(encoding="utf-8").split())


@cache
def _namesakes() -> dict[str, list[str]]:
    """Imaging words that are also people's names, each with the neighbours that show it is not one."""
    lines = files(__package__).joinpath("imaging_namesakes.txt").read_text(encoding="utf-8").splitlines()
    return {word: neighbours.split() for word, neighbours in (line.split(":") for line in lines)}


def _is_about_imaging(token: re.Match[str]) -> bool:
    word, before, after = token[0].casefold(), token.string[: token.start()], token.string[token.end() :]
    if len(word) == 1:
        is_part_of_a_code = before[-1:].isdigit() or after[:1].isalnum()
        return word.isascii() and (is_part_of_a_code or word in LONE_LETTERS)
    if word in _namesakes():
        neighbours = WORD.findall(before)[-1:] + WORD.findall(after)[:1]
        return any(neighbour.casefold() in _namesakes()[word] for neighbour in neighbours)
    return word in _vocabulary() or _is_compound(word)


def _is_compound(word: str) -> bool:
    """Known words of three letters or more, run together."""
    ends = {0}
    for end in range(3, len(word) + 1):
        if any(word[start:end] in _vocabulary() for start in ends if end - start > 2):
            ends.add(end)
    return len(word) in ends
