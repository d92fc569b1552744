"""Cleans free text by keeping only what is known to be about imaging. A name can hide anywhere else."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

LONGEST = 64
LETTERS = re.compile(r"[^\W\d_]+")
TOKEN = re.compile(r"[a-z](?=[A-Z]{3})|[^\W\d_]+|\d+")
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
            r"(?<![a-z\d])\d{1,3} ?(?:y|yo|yrs?|years?)(?![a-z])",
            r"(?<![a-z])(?:dr|prof|mrs)(?:\.\s*|[\s_]+)[^\W\d_]+",
        ]
    ),
    re.IGNORECASE,
)
SEQUENCE = re.compile(r"t[12](?:w|gd|ce|c|n|f)?|flair|adc|dwi|dce|swi|pet|ct", re.IGNORECASE)
SHORT_NAMES = frozenset({"li", "wu", "xu", "yu", "lu", "ma", "ho", "hu", "he", "le", "vu", "su", "jo", "ed", "ng"})


@dataclass(frozen=True)
class Identity:
    """The names and numbers that one header gives for its patient and the staff."""

    words: frozenset[str] = frozenset()
    codes: tuple[str, ...] = ()

    @classmethod
    def of(cls, names: Iterable[str], codes: Iterable[str]) -> "Identity":
        words = frozenset(word.casefold() for name in names for word in LETTERS.findall(name) if len(word) > 1)
        return cls(words, tuple(code.casefold() for code in codes if len(code) > 2))

    def occurs_in(self, text: str) -> bool:
        folded = text.casefold()
        has_name = any(len(word) > 2 and word in self.words for word in LETTERS.findall(folded))
        return has_name or any(len(code) > 3 and code in folded for code in self.codes)


NOBODY = Identity()


@lru_cache(maxsize=256)
def clean_description(text: str, identity: Identity = NOBODY) -> str:
    """`t2_tse_tra Smith 12.03.2020` becomes `t2_tse_tra`."""
    text = text[: 4 * LONGEST]
    for code in identity.codes:
        text = re.sub(re.escape(code), " ", text, flags=re.IGNORECASE)
    numbers = {digits for code in identity.codes for digits in re.findall(r"\d{3,}", code)}

    def kept(token: re.Match[str]) -> str:
        folded = token[0].casefold()
        if folded.isdigit():
            return "" if folded in numbers else token[0]
        return token[0] if folded not in identity.words and _is_imaging_word(folded) else " "

    text = TOKEN.sub(kept, NEVER_KEPT.sub(" ", text))
    text = re.sub(r"[^\w .,+\-=/()*%<>&:]|\(\W*\)", " ", text, flags=re.ASCII)
    return re.sub(r"[_.,:/-]* [ _.,:/]*", " ", text).strip(" _.,:/-=&")[:LONGEST].strip()


def sequence_in_name(file_name: str) -> str:
    """The one thing kept of a file's name: a word such as T1GD or FLAIR."""
    return " ".join(part.upper() for part in re.split(r"[\W_]+", file_name) if SEQUENCE.fullmatch(part))[:LONGEST]


@cache
def _vocabulary() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("imaging_words.txt").read_text(encoding="utf-8").split())


def _is_imaging_word(word: str) -> bool:
    """An abbreviation too short or too bare to be a name, a known word, or known words run together."""
    if not word.isascii() or word in SHORT_NAMES:
        return False
    if len(word) <= 2 or word in _vocabulary() or (len(word) <= 5 and not re.search("[aeiouy]", word)):
        return True
    return _is_compound(word)


def _is_compound(word: str) -> bool:
    ends = {0}
    for end in range(3, len(word) + 1):
        if any(word[start:end] in _vocabulary() for start in ends):
            ends.add(end)
    return len(word) in ends
