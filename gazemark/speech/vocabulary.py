"""The findings that a project labels, with presets for brain, chest and prostate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from gazemark.platform.errors import InputError
from gazemark.speech.spelling import pieces

MAX_FINDINGS = 1000
MAX_EXAMPLE = 400
# Every prompt token slows each decoding step, and Whisper heeds a long list less than a short one.
PROMPT_CHARACTERS = 450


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
    example: str = ""
    """A few typical sentences. Whisper learns a rare word far better from a sentence than from a list."""

    def prompt(self, *, english: bool = True) -> str:
        """Text that Whisper takes for what was said before, which makes it expect these words."""
        example = self.example[:MAX_EXAMPLE].strip()
        if not english:  # The presets' sentences would pull another language towards a translation.
            for preset in PRESETS.values():
                example = example.replace(preset.example, "").strip()
        synonyms = chain.from_iterable(finding.synonyms for finding in self.findings)
        terms: list[str] = []
        for term in [*(finding.name for finding in self.findings), *synonyms]:
            if len(", ".join([*terms, term])) > PROMPT_CHARACTERS - len(example):
                break
            if term.casefold() not in example.casefold():
                terms.append(term)
        listed = f"{'The differential includes ' if english else ''}{', '.join(terms)}. " if terms else ""
        # Whisper goes on in the style of the prompt's end, so the sentences come last.
        return (listed + example).strip()


def check_terms(findings: Sequence[Sequence[str]], ignored: Iterable[str] = ()) -> None:
    """Refuses a vocabulary in which a term would be ambiguous. Each finding is its name followed by its synonyms."""
    if not 0 < len(findings) <= MAX_FINDINGS:
        raise InputError(f"A vocabulary needs from 1 to {MAX_FINDINGS:,} findings.")
    owners: dict[tuple[str, ...], int] = {}
    for index, terms in enumerate(findings):
        if pieces(terms[0]) == ("normal",):
            raise InputError("“normal” cannot be a finding: only a person marks a study normal.")
        for term in terms:
            if not pieces(term):
                raise InputError(f"“{term}” holds no word that could be said.")
            if (owner := owners.setdefault(pieces(term), index)) != index:
                raise InputError(f"“{term}” is listed twice: under “{findings[owner][0]}” and under “{terms[0]}”.")
    for phrase in ignored:
        if pieces(phrase) in owners:
            raise InputError(f"“{phrase}” is both a finding and an ignored phrase.")


def merged(vocabularies: Iterable[Vocabulary]) -> Vocabulary:
    parts = list(vocabularies)
    findings: dict[str, Finding] = {}
    for rank in zip_longest(*(part.findings for part in parts)):
        for finding in filter(None, rank):
            findings.setdefault(finding.name, finding)
    return Vocabulary(
        tuple(findings.values()),
        _interleaved(part.ignored for part in parts),
        " ".join(dict.fromkeys(part.example for part in parts if part.example)),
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
        "There is an enhancing tumor in the sella. A rounded mass abuts the falx, with surrounding edema.",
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
        "A spiculated nodule lies in the left lung. No pleural effusion or pneumothorax.",
    ),
    "prostate": Vocabulary(
        (_LESION, _NODULE, _TUMOR, _MASS, _CARCINOMA, _CYST, _ABSCESS),
        _IGNORED,
        "There is a lesion in the peripheral zone, hypointense, PI-RADS 4.",
    ),
}
DEFAULT = merged(PRESETS.values())
