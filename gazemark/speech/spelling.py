"""How words are compared: without case, accents, punctuation or the difference between British and American."""

import re
import unicodedata
from functools import lru_cache

UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff"
PIECE = re.compile(rf"\d+(?:[.,]\d+)?|[{UNSPACED}]|[^\W\d_{UNSPACED}]+")
CONTRACTIONS = [("can't", "can not"), ("cannot", "can not"), ("n't", " not"), ("'s", " is"), ("'re", " are")]
AMERICAN = [
    (re.compile(old), new)
    for old, new in [(r"(?<=\w{3})our", "or"), (r"[ao]e(?=[mds]\w)", "e"), (r"tre(?=s?$)", "ter")]
]
SOUNDS = [
    (re.compile(old), new)
    for old, new in [
        (r"^two|^too?(?=m)", "tu"),
        (r"^pn|^kn", "n"),
        (r"ph", "f"),
        (r"c(?=[eiy])|z", "s"),
        (r"ck|c", "k"),
        (r"y|ee|ea", "i"),
        (r"oo|ew|eu", "u"),
        (r"(?<=\w{4})e$", ""),
        (r"(\w)\1", r"\1"),
    ]
]


@lru_cache(maxsize=20_000)
def pieces(text: str) -> tuple[str, ...]:
    """
    >>> pieces("Isn't a 2.5-cm Tumour,")
    ('is', 'not', 'a', '2.5', 'cm', 'tumor')
    """
    text = unicodedata.normalize("NFKD", text.casefold().replace("\u2019", "'").replace("\u00d7", "x"))
    text = "".join(character for character in text if not unicodedata.combining(character))
    for contraction, long_form in CONTRACTIONS:
        text = text.replace(contraction, long_form)
    return tuple(_rewritten(piece, AMERICAN) for piece in PIECE.findall(text))


def plurals(word: str) -> set[str]:
    """More forms than exist, which does no harm: nobody says the others."""
    endings = [
        ("", "s"),
        ("", "es"),
        ("y", "ies"),
        ("is", "es"),
        ("us", "i"),
        ("um", "a"),
        ("x", "ces"),
        ("ma", "mata"),
    ]
    return {word.removesuffix(old) + new for old, new in endings if word.endswith(old)}


@lru_cache(maxsize=20_000)
def sound(word: str) -> str:
    """A spelling in which words that sound alike are close."""
    return _rewritten(word, SOUNDS)


def _rewritten(word: str, rules: list[tuple[re.Pattern[str], str]]) -> str:
    for pattern, replacement in rules:
        word = pattern.sub(replacement, word)
    return word
