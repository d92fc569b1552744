"""Side, location and size, read from the part of a sentence that is about one finding."""

import re

_QUALIFIER = (
    "(?:upper|middle|mid|lower|anterior|posterior|superior|inferior|medial|lateral|apical|basal|central|peripheral|"
    "transition(?:al)?|deep|third|fourth|(?:antero|postero)(?:lateral|medial)|(?:fronto|parieto|temporo|occipito)\\w*|"
    "frontal|parietal|temporal|occipital|cerebellar|cerebral|pituitary|pineal|cranial|fibromuscular)"
)
_PART = "(?:lobes?|zones?|fossa|hemisphere|gland|horn|segment|region|convexity|stroma|ventricle|lungs?|gyrus|pole)"
_ORGAN = (
    "(?:cerebellum|vermis|sella(?: turcica)?|pituitary|brain ?stem|pons|medulla|midbrain|thalamus|basal ganglia|insula|"
    "corpus callosum|falx|tentorium|clivus|hippocampus|caudate|putamen|white matter|cerebellopontine angle|orbit|"
    "cavernous sinus|sphenoid wing|skull base|ventricle|lungs?|lingula|hilum|mediastinum|pleura|apex|base|"
    "chest wall|ribs?|"
    "costophrenic angle|hemithorax|prostate|seminal vesicles?|midgland|liver|kidney|adrenal|spleen|pancreas|breast)"
)
_ADJECTIVE = (
    "(?:(?:fronto|parieto|temporo)?(?:frontal|parietal|temporal|occipital)|cerebellar|(?:supra|para|"
    "intra)?sellar|thalamic|"
    "pontine|insular|parafalcine|parasagittal|periventricular|(?:peri)?hilar|mediastinal|subpleural|apical|"
    "(?:bi)?basilar)"
)
ANATOMY = re.compile(rf"\b(?:(?:{_QUALIFIER} )+{_PART}|(?:{_QUALIFIER} )*{_ORGAN}|{_ADJECTIVE}(?: {_PART})?)\b")

# Whisper prefers the everyday word to the anatomical one that sounds the same.
MISHEARD = [
    (re.compile(r"\b[cs]ell[ae]r?\b"), "sella"),
    (re.compile(rf"\b({_QUALIFIER}) (?:low|load|lob|loaf)\b"), r"\1 lobe"),
    (re.compile(r"\b(left|right) long\b"), r"\1 lung"),
    (re.compile(r"\bthe (?:ponds|pawns)\b"), "the pons"),
]

SIDES = {
    "bilateral": re.compile(r"\b(?:bilateral\w*|both (?!the)|left and right|right and left|beidseit\w*)"),
    "left": re.compile(r"\b(?:(?<!to the )(?<!to )left(?! to\b)|link[es]\w?|gauche|izquierd[oa])\b"),
    "right": re.compile(
        r"\b(?:(?<!all )(?<!to the )(?<!to )right(?! (?:,|here|there|now|next|at|in|on|by|so|above|below|okay|an?|"
        r"i|to)\b| ,)|"
        r"recht[es]\w?|droite?|derech[oa])\b"
    ),
}

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = dict(zip(f"{_UNITS} {_TEENS} {_TENS}".split(), [*range(20), *range(20, 100, 10)], strict=True))
_WORD = rf"(?:\d+(?:[.,]\d+)?|{'|'.join(sorted(NUMBERS, key=len, reverse=True))})"
_NUMBER = rf"(?:half an?|(?:point )?{_WORD}(?: (?:point |hundred (?:and )?)?{_WORD}){{0,2}}(?: and a half)?)"
_UNIT = r"(?:mm|cm|millimeters?|centimeters?|zentimeter|milimetros|centimetros)"
SIZE = re.compile(
    rf"\b(?P<numbers>{_NUMBER}(?: (?:by|x|times|to) {_NUMBER}){{0,2}}) (?P<unit>{_UNIT})\b"
    r"(?P<distance> (?:from|above|below|away|(?:of )?(?:\w+ )?(?:midline )?shift|slices?)\b)?"
)


def side_in(text: str) -> str:
    found = [(match.start(), side) for side, pattern in SIDES.items() if (match := pattern.search(text))]
    return min(found, key=lambda pair: pair[0])[1] if found else ""


def location_in(text: str) -> str:
    for misheard, meant in MISHEARD:
        text = misheard.sub(meant, text)
    return match.group() if (match := ANATOMY.search(text)) else ""


def size_in(text: str) -> float | None:
    """The largest dimension of the first size given, in millimetres."""
    sizes = [match for match in SIZE.finditer(text) if not match["distance"]]
    if not sizes:
        return None
    # "8 mm by 2 cm" is one size.
    joined = [match for match in sizes if re.fullmatch(r"(?:.* (?:by|x) )?", text[sizes[0].start() : match.start()])]
    return round(
        max(
            _value(number) * (1 if match["unit"].startswith("m") else 10)
            for match in joined
            for number in re.split(" (?:by|x|times|to) ", match["numbers"])
        ),
        2,
    )


def _value(number: str) -> float:
    if number.startswith("half"):
        return 0.5
    whole, _, decimals = number.removesuffix(" and a half").partition("point")
    value = 0.0
    for word in whole.split():
        if word == "hundred":
            value *= 100
        elif word != "and":
            part = NUMBERS[word] if word in NUMBERS else float(word.replace(",", "."))
            # Only "twenty three" adds up. In "two 5 mm nodules" the first number is a count.
            value = value + part if word in NUMBERS and value >= 20 and value % 10 == 0 else part
    digits = "".join(str(NUMBERS.get(word, word)) for word in decimals.split())
    return value + (float(f"0.{digits}") if digits.isdigit() else 0) + 0.5 * number.endswith("half")
