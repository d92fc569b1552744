import pytest

from gazemark.platform.errors import InputError
from gazemark.speech.vocabulary import DEFAULT, PRESETS, PROMPT_CHARACTERS, Finding, Vocabulary, check_terms
from gazemark.speech.vocabulary_files import choose_vocabulary
from gazemark.speech.word_files import read_words, write_words
from tests.speech.dictating import said


@pytest.mark.parametrize("vocabulary", [DEFAULT, *PRESETS.values()])
def test_no_preset_lists_a_term_twice(vocabulary):
    check_terms([[finding.name, *finding.synonyms] for finding in vocabulary.findings], vocabulary.ignored)
    assert vocabulary.prompt().endswith(vocabulary.example)


@pytest.mark.parametrize(
    ("findings", "ignored", "message"),
    [
        ([["tumor"], ["mass", "Tumour"]], [], "“Tumour” is listed twice"),
        ([["mass", "--"]], [], "holds no word"),
        ([["Normal"]], [], "only a person marks a study normal"),
        ([["mass"]], ["mass"], "both a finding and an ignored phrase"),
        ([], [], "from 1 to 1,000"),
    ],
)
def test_an_ambiguous_vocabulary_is_refused(findings, ignored, message):
    with pytest.raises(InputError, match=message):
        check_terms(findings, ignored)


def test_the_prompt_of_a_long_vocabulary_keeps_its_first_findings():
    prompt = Vocabulary(tuple(Finding(f"term{index}") for index in range(900))).prompt()
    assert "term0," in prompt
    assert len(prompt) < PROMPT_CHARACTERS + 40


def test_another_language_gets_no_english_sentences():
    own = Vocabulary((Finding("lesion", ("Läsion",)),), example=f"{DEFAULT.example} Kein Ödem.")
    assert own.prompt(english=False) == "lesion, Läsion. Kein Ödem."


def test_a_file_adds_to_a_preset(tmp_path):
    (tmp_path / "knee.csv").write_text('Finding;Synonyms;Code\ntear;"rupture, split";X:1\n\nbruise;;\n')
    vocabulary = choose_vocabulary([str(tmp_path / "knee.csv"), "Prostate"])
    assert {Finding("tear", ("rupture", "split"), "X:1"), Finding("bruise")} < set(vocabulary.findings)
    assert len(vocabulary.findings) == 2 + len(PRESETS["prostate"].findings)


def test_words_survive_their_file(tmp_path):
    words = tuple(said('Größe: 2,5 cm, "rund".'))
    write_words(words, tmp_path / "words.csv")
    assert read_words(tmp_path / "words.csv") == words
