"""The findings that a project labels, with presets for brain, chest and prostate."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, zip_longest

# Every prompt token slows each decoding step, and Whisper heeds a long list less than a short one.
PROMPT_CHARACTERS = 420


@dataclass(frozen=True)
class Finding:
    name: str
    synonyms: tuple[str, ...] = ()
    """Plurals and British spellings need no entry."""
    code: str = ""
    """Scheme and value, such as SCT:4147007."""


@dataclass(frozen=True)
class Vocabulary:
    findings: tuple[Finding, ...]
    """The most frequent first: when the prompt is full, the last are left out of it."""
    ignored: tuple[str, ...] = ()
    """Phrases that hold a finding's name and mean something else, such as "mass effect"."""
    hints: tuple[str, ...] = ()
    """Other words that recognition should expect, such as anatomy."""

    def prompt(self, *, framed: bool = True) -> str:
        """Text that Whisper takes for what was said before, which makes it expect these words."""
        names = [finding.name for finding in self.findings]
        synonyms = chain.from_iterable(finding.synonyms for finding in self.findings)
        terms: list[str] = []
        for term in dict.fromkeys([*_interleaved([names, self.hints]), *synonyms]):
            if len(", ".join([*terms, term])) > PROMPT_CHARACTERS:
                break
            terms.append(term)
        # Whisper heeds the end of its prompt most.
        return f"{'Radiology report. Terms: ' if framed else ''}{', '.join(reversed(terms))}." if terms else ""


def merged(vocabularies: Iterable[Vocabulary]) -> Vocabulary:
    parts = list(vocabularies)
    findings: dict[str, Finding] = {}
    for rank in zip_longest(*(part.findings for part in parts)):
        for finding in filter(None, rank):
            findings.setdefault(finding.name, finding)
    return Vocabulary(
        tuple(findings.values()),
        _interleaved(part.ignored for part in parts),
        _interleaved(part.hints for part in parts),
    )


def _interleaved(lists: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*lists)))))


_MASS = Finding("mass", (), "SCT:4147007")
_LESION = Finding("lesion", (), "SCT:52988006")
_TUMOR = Finding("tumor", ("neoplasm",), "SCT:108369006")
_NODULE = Finding("nodule", ("micronodule",), "SCT:27925004")
_CYST = Finding("cyst", (), "SCT:367643001")
_METASTASIS = Finding("metastasis", ("metastatic deposit",), "SCT:128462008")
_ABSCESS = Finding("abscess", (), "SCT:44132006")
_CARCINOMA = Finding("carcinoma", ("cancer", "adenocarcinoma"), "SCT:1187425009")
_IGNORED = ("mass effect", "body mass", "tumor board", "tumor bed", "tumor marker", "cancer screening")

PRESETS = {
    "brain": Vocabulary(
        (
            _MASS,
            _LESION,
            _TUMOR,
            Finding("meningioma"),
            Finding("glioma", ("glioblastoma", "astrocytoma", "oligodendroglioma")),
            _METASTASIS,
            Finding("hemorrhage", ("hematoma", "bleed", "microhemorrhage", "microbleed"), "SCT:50960005"),
            Finding("infarct", ("infarction",)),
            Finding("adenoma", ("macroadenoma", "microadenoma"), "SCT:1187375007"),
            Finding("aneurysm", (), "SCT:85659009"),
            Finding("schwannoma"),
            _NODULE,
            _CYST,
            _ABSCESS,
        ),
        _IGNORED,
        ("sella", "enhancing", "parietal lobe", "midline shift", "edema", "occipital", "falx", "pons", "thalamus"),
    ),
    "chest": Vocabulary(
        (
            _NODULE,
            _MASS,
            Finding("opacity", ("opacification", "infiltrate")),
            Finding("consolidation", ("pneumonia",)),
            Finding("pleural effusion", ("effusion",), "SCT:60046008"),
            Finding("pneumothorax", (), "SCT:36118008"),
            Finding("atelectasis"),
            _LESION,
            _TUMOR,
            Finding("lymphadenopathy", ("adenopathy", "enlarged lymph node"), "SCT:30746006"),
            Finding("fracture"),
            Finding("granuloma"),
            Finding("pulmonary embolism", ("embolus", "embolism"), "SCT:59282003"),
            _METASTASIS,
            _CARCINOMA,
        ),
        (*_IGNORED, "pericardial effusion", "joint effusion"),
        ("spiculated", "hilar", "lingula", "ground-glass", "mediastinum", "subpleural"),
    ),
    "prostate": Vocabulary(
        (_LESION, _NODULE, _TUMOR, _MASS, _CARCINOMA, _CYST, _ABSCESS),
        _IGNORED,
        ("PI-RADS", "hypointense", "peripheral zone", "transition zone", "ADC", "seminal vesicle"),
    ),
}
DEFAULT = merged(PRESETS.values())
