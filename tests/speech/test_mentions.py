import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazemark.speech.mentions import find_mentions
from gazemark.speech.vocabulary import PRESETS, Finding, Vocabulary
from gazemark.speech.words import Word
from tests.speech.dictating import said


def reading_of(text, *arguments):
    """`-` is denied, `?` uncertain, `^` refers back, `+` a further one."""
    return " ".join(
        "-" + m.finding if m.negated else "?" * m.uncertain + "^" * m.refers_back + "+" * m.additional + m.finding
        for m in find_mentions(said(text), *arguments)
    )


def cases(table):
    rows = [[cell.strip() for cell in row.split("|")] for row in table.strip().splitlines()]
    return pytest.mark.parametrize(("text", "expected"), rows, ids=[row[0] for row in rows])


@cases("""
    There is no mass. | -mass
    I do not see a second tumor. | -tumor
    I don't see the nodule any more. | -nodule
    I can't identify any lesion. | -lesion
    I don't think there is a mass. | -mass
    The skull is without any lesion. | -lesion
    No evidence of a mass. | -mass
    No definite evidence for recurrent tumor. | -tumor
    Negative for pneumothorax. | -pneumothorax
    Nowhere do I see a lesion. | -lesion
    None of the slices shows a mass. | -mass
    The posterior fossa is unremarkable for any lesion. | -lesion
    The scalp lacks any mass. | -mass
    The orbits are devoid of tumor. | -tumor
    Findings argue against a tumor. | -tumor
    The lungs are clear of nodules. | -nodule
    Absence of hemorrhage. | -hemorrhage
    No mass, nodule or effusion. | -mass -nodule -pleural effusion
    No mass, nodule, or pleural effusion is seen. | -mass -nodule -pleural effusion
    No hemorrhage, infarct, mass. | -hemorrhage -infarct -mass
    No acute infarct, hemorrhage or mass in the posterior fossa. | -infarct -hemorrhage -mass
    No mass in the left lung or nodule in the right. | -mass -nodule
    Nor is there any lesion. | -lesion
    Neither a mass nor a cyst. | -mass -cyst
    No mass and no nodule. | -mass -nodule
    No solid, enhancing mass. | -mass
    No abnormal enhancement in the sella to suggest a tumor. | -tumor
    Nothing to suggest a tumor. | -tumor
    Nothing suspicious for a mass here. | -mass
    This is a vessel, not a nodule. | -nodule
    This is a vessel rather than a nodule. | -nodule
    That does not look like a tumor. | -tumor
    There are no signs of a mass. | -mass
    Complete resolution of the consolidation. | -consolidation
    No new or enlarging nodules. | -nodule
    No left or right pleural effusion. | -pleural effusion
    There isn't really any mass there. | -mass
    There is no longer a mass. | -mass
    No findings to indicate a mass. | -mass
    I have no reason to suspect a tumor. | -tumor
    I see nothing like a mass. | -mass
""")
def test_a_denial_before_the_finding(text, expected):
    assert reading_of(text) == expected


@cases("""
    A mass is not seen. | -mass
    A second lesion is not identified. | -lesion
    The nodule in the left upper lobe is no longer visible. | -nodule
    Pneumothorax is absent. | -pneumothorax
    The effusion has completely resolved. | -pleural effusion
    There was a nodule, which has resolved. | -nodule
    Hemorrhage and infarct are excluded. | -hemorrhage -infarct
    Tumor is unlikely. | -tumor
    Nodules, no. | -nodule
    Nodules: none. | -nodule
    A lesion cannot be identified. | -lesion
    Is that a mass? No. | -mass
    There is a mass in the sella, scratch that. | -mass
    There is a mass in the sella. <1> Scratch that. | -mass
    The previously seen nodule is gone. | -nodule
""")
def test_a_denial_after_the_finding(text, expected):
    assert reading_of(text) == expected


@cases("""
    No midline shift, but there is a mass. | mass
    No hemorrhage, however a tumor is noted in the pons. | -hemorrhage tumor
    No hemorrhage, mass in the left frontal lobe. | -hemorrhage mass
    No edema, small lesion. | lesion
    No other lesion is seen, probable tumor in the sella. | -lesion ?tumor
    No shift and a large mass in the sella. | mass
    No lesion other than the mass. | -lesion ^mass
    No abnormality except for a nodule. | nodule
    No edema around the lesion. | ^lesion
    No enhancement of the mass. | ^mass
    No calcification within this nodule. | ^nodule
    There is a mass without hemorrhage. | mass -hemorrhage
    There is a mass, no hemorrhage. | mass -hemorrhage
    The mass does not enhance. | ^mass
    A non-enhancing lesion. | lesion
    The ventricles are not enlarged and a mass is present. | mass
    There is a mass in the sella and edema is not seen. | mass
    A mass is seen in the sella, hemorrhage is absent. | mass -hemorrhage
    There is a lesion with a pneumothorax not seen. | lesion -pneumothorax
    No, there is a mass. | mass
    Not a cyst but a tumor. | -cyst tumor
    No shift I see a lesion in the pons | lesion
    No midline shift a mass is present in the pons | mass
    No effusion, just a small nodule. | -pleural effusion nodule
    The skull is without any lesion, in the right cerebellum I see a mass. | -lesion mass
    The sinuses are not opacified, lesion in the left thalamus. | lesion
    There is a mass, no. <0.5> Mass effect. | mass
    The mass is unlikely to be a cyst. | ^mass -cyst
    An aneurysm, absent flow. | aneurysm
    The lesion is not seen to enhance. | ^lesion
    No mass effect, enhancing lesion left frontal lobe. | lesion
    No hemorrhage, mass in the left frontal or parietal lobe. | -hemorrhage mass
    No edema or shift, mass in the sella. | mass
    No edema or shift and a mass in the sella. | mass
    A mass is present in the sella the cyst is not seen | mass -cyst
""")
def test_a_denial_ends_with_its_scope(text, expected):
    assert reading_of(text) == expected


@cases("""
    No change in the mass. | ^mass
    Benign or not, a mass lies in the sella. | mass
    The prior showed nothing and today a mass is present. | mass
    No hydrocephalus due to the mass. | ^mass
    No significant interval change in size of the left lung nodule. | ^nodule
    Not only a cyst but also a tumor. | cyst tumor
    Without doubt a tumor. | tumor
    MRI without contrast shows a mass. | mass
    A nodule that was not seen on the prior study. | nodule
    A nodule not previously seen. | nodule
    The effusion has not resolved. | ^pleural effusion
    The tumor was partially resected. | ^tumor
    Can't miss this mass. | ^mass
    It's not subtle, big mass in the pons. | mass
    A not very large mass. | mass
    I know this lesion. | ^lesion
""")
def test_what_only_looks_like_a_denial(text, expected):
    assert reading_of(text) == expected


@cases("""
    Probable mass in the sella. | ?mass
    I cannot exclude a small lesion. | ?lesion
    Can't rule out a tumor. | ?tumor
    A small nodule cannot be entirely excluded. | ?nodule
    A mass is not excluded. | ?mass
    There may be a nodule here. | ?nodule
    This could be a cyst. | ?cyst
    Findings are suspicious for a tumor of the pons. | ?tumor
    I'm not sure if this is a lesion. | ?lesion
    Is that a nodule? | ?nodule
    A lesion is suspected in the pons. | ?lesion
    Possible edema, and a mass in the sella. | mass
    A suspicious nodule. | nodule
""")
def test_uncertainty(text, expected):
    assert reading_of(text) == expected


@cases("""
    Previously resected tumor. | -tumor
    I thought there was a nodule but it is just a vessel. | -nodule
    History of glioma. | -glioma
    History: breast cancer. | -carcinoma
    Given the history, a mass in the pons. | mass
    Reason for exam: tumor follow up. | -tumor
    65 year old man with lung cancer. | -carcinoma
    In this patient with known cancer there is a nodule. | -carcinoma nodule
    The previous patient had a mass. | -mass
    MRI is more sensitive for acute infarct. | -infarct
    If a mass develops, repeat the scan. | -mass
    Aneurysm clip in place. |
    The request asks about a tumor. | -tumor
    Clinical concern for tumor. | -tumor
    Is there a second mass? I don't think so. | -mass
    There is a mass, no, sorry, that's a vessel. | -mass
    There is a mass. Actually no, that is just the choroid plexus. | -mass
    Behind the mass is a vessel. | ^mass
    There is a mass, sorry, a cyst. | -mass cyst
    A mass in the left, sorry, right lung and a cyst. | mass cyst
    There is a mass, correction, there is no mass. | -mass -mass
    History of lung cancer, with a new nodule. | -carcinoma nodule
    Status post resection of a meningioma. | -meningioma
    I am looking for a nodule. | -nodule
    Let me see if there is a mass. | -mass
    Rule out hemorrhage. | -hemorrhage
    There is mild mass effect. |
    There is no mass effect. |
    No mass, effect. |
    No mass affect. |
    The mass causes mass effect. | ^mass
    Non-mass enhancement. |
    A mass-like opacity. | opacity
    The tumor bed is clean. |
    Discussed at tumor board. |
""")
def test_what_is_not_on_the_image_is_not_asserted(text, expected):
    assert reading_of(text) == expected


@cases("""
    There is a mass lesion in the sella. | mass
    There is a mass. The lesion enhances. | mass ^lesion
    A mass in the sella, consistent with a meningioma. | mass ^meningioma
    A mass, likely a meningioma or a metastasis. | mass ?^meningioma ?^metastasis
    There is a mass. This is most likely a glioma. | mass ?^glioma
    The lesion is a cyst. | ^lesion ^cyst
    Both masses enhance. | ^mass
    The second mass is larger. | ^+mass
    A mass. The differential includes glioma, metastases and abscess. | mass ?^glioma ^metastasis ^abscess
    Impression. <1> Left frontal mass. <1> Small cyst. <5> Large mass. | ^mass ^cyst mass
    Impression: normal. There is a mass. | mass
    A mass in the sella, probable tumor in the left frontal lobe. | mass ?tumor
    There is a mass. <3> Probable tumor in the pons. | mass ?tumor
    A mass in the pons and a lesion in the sella. | mass lesion
    A nodule on the left and a second nodule on the right. | nodule +nodule
    A nodule on the left and another in the right lung. | nodule +nodule
    There is a nodule. <2> Another one in the lingula. | nodule +nodule
    There is a nodule. <30> Another one in the lingula. | nodule
    There is a nodule. No other one. | nodule -nodule
    There is a nodule. On to the other one. | nodule
    There is a nodule. Let me look at another slice. | nodule
    The patient has lesions. | lesion
    The left lung shows consolidation. | consolidation
""")
def test_one_finding_or_several(text, expected):
    assert reading_of(text) == expected


@cases("""
    no midline shift <1.2> mass in the sella | mass
    no hemorrhage period mass in the left frontal lobe full stop | -hemorrhage mass
    no mass comma hemorrhage comma or infarct period | -mass -hemorrhage -infarct
    no midline shift <0.4> Mass in the sella | mass
    no edema <0.5> lesion in the left frontal lobe | lesion
    There is no <1.5> mass. | -mass
    There is no. <1> Mass in the sella. | -mass
    There is no, uh, <1> mass. | -mass
    No enhancing <1.2> lesion. | -lesion
    I do not see <1.2> a mass. | -mass
    No mass. <0.9> Or nodule. | -mass -nodule
    No mass. <0.4> Nodule or effusion elsewhere. | -mass -nodule -pleural effusion
    No mass. <2> Nodule in the left lung. | -mass nodule
    A mass. <1> Is not seen. | -mass
    No mass, <1> nodule, <1> or effusion. | -mass -nodule -pleural effusion
    No <6> mass in the sella. | mass
    There is no mass <1> effect. |
    The scan shows a mass. <1> No. <1> Hemorrhage. | mass -hemorrhage
""")
def test_pauses_and_unreliable_punctuation(text, expected):
    assert reading_of(text) == expected


@cases("""
    There is a tumour. | tumor
    Two haemorrhages. | hemorrhage
    Multiple metastases. | metastasis
    There is a legion in the left frontal lobe. | lesion
    There is a vision in the sella. | lesion
    There is a spiculated module in the left lower lobe. | nodule
    There is a mast in the right cerebellum. | mass
    There is a two more in the sella. | tumor
    There is illusion in the sella. | lesion
    I cannot exclude elusion in the pons. | ?lesion
    Legion. <2> Next. <2> Mast, left frontal lobe. <2> Normal. <2> Okay. | lesion mass
    There is amass in the sella. | mass
    No legion in the left lung. | -lesion
    A small new mothorax on the left. | pneumothorax
    There is a region of low signal in the left frontal lobe. |
    There is a region in the left frontal lobe. |
    Open the next module. |
    There is a module for that. |
    That was a lesson. |
    What a mess. |
    The mast cells in the lung. |
    Restricted diffusion in the left frontal lobe. |
    A nodular contour of the left lung. |
    There is a vessel in the left lung. |
    There is a marker in the left lung. |
    There is a needle in the prostate. |
""")
def test_near_misses_are_forgiven_only_in_context(text, expected):
    assert reading_of(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A 12 mm nodule in the left lower lobe.", [("left", "lower lobe", 12)]),
        ("In the right cerebellum, I see a well-defined mass.", [("right", "cerebellum", None)]),
        ("A left frontal lesion measuring 2.5 cm.", [("left", "frontal", 25)]),
        ("A twenty-three millimetre nodule.", [("", "", 23)]),
        ("A mass of one point five centimeters.", [("", "", 15)]),
        ("A two and a half centimeter mass.", [("", "", 25)]),
        ("A cyst of half a centimeter.", [("", "", 5)]),
        ("A 3x4cm mass.", [("", "", 40)]),
        ("A lesion, 8 mm by 1.2 cm.", [("", "", 12)]),
        ("A nodule 5 mm from the pleura.", [("", "pleura", None)]),
        ("A mass with 6 mm of midline shift to the left.", [("", "", None)]),
        ("There is a nodule. It measures 9 mm.", [("", "", 9)]),
        ("All right, there is a mass right here.", [("", "", None)]),
        ("Right, a mass on the left.", [("left", "", None)]),
        ("Bilateral effusions.", [("bilateral", "", None)]),
        ("No shift on the left, but a mass in the right thalamus.", [("right", "thalamus", None)]),
        ("A lesion in the left posterolateral peripheral zone.", [("left", "posterolateral peripheral zone", None)]),
        ("A mass in the cellar.", [("", "sella", None)]),
        ("A nodule in the left lower low.", [("left", "lower lobe", None)]),
        (
            "A 4 mm nodule in the left lung and a 2 cm mass in the right upper lobe.",
            [("left", "lung", 4), ("right", "upper lobe", 20)],
        ),
    ],
)
def test_side_location_and_size(text, expected):
    assert [(m.side, m.location, m.size_mm) for m in find_mentions(said(text))] == expected


@pytest.mark.parametrize(
    ("text", "count", "size"),
    [
        ("There are two nodules.", 2, None),
        ("3 small lesions.", 3, None),
        ("Three 5 mm nodules.", 3, 5),
        ("Five millimeter nodules.", 2, 5),
        ("A three centimeter mass.", 1, 30),
        ("Multiple metastases.", 2, None),
        ("A rounded masses present.", 1, None),
    ],
)
def test_counts(text, count, size):
    [mention] = find_mentions(said(text))
    assert (mention.count, mention.size_mm) == (count, size)


def test_a_mention_has_its_keyword_sentence_and_code():
    words = said("Normal skull. A small pleural effusion. Next.", start=10)
    [mention] = find_mentions(words)
    assert mention.keyword == Word("pleural effusion.", words[4].start, words[5].end, 0.9)
    assert mention.sentence == tuple(words[2:6])
    assert mention.code == "SCT:60046008"


def test_only_the_given_vocabulary_counts():
    own = Vocabulary((Finding("stone", ("calculus", "renal concretion"), "X:1"),), ignored=("stone protocol",))
    assert reading_of("Stone protocol. Two calculi and a mass. No renal concretions.", own) == "stone -stone"
    assert reading_of("A pneumothorax.", PRESETS["prostate"]) == ""


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Keine Läsion, aber ein Tumor links. Ein Tumor ist nicht nachweisbar.", "-lesion tumor -tumor"),
        ("fr", "Il n'y a pas de lésion, mais il existe une tumeur.", "-lesion tumor"),
        ("es", "No hay lesión, pero hay un posible tumor.", "-lesion ?tumor"),
        ("pl", "Nie ma tumor.", "?tumor"),
        ("zh", "左 肺 有 肿 瘤", "?tumor"),
    ],
)
def test_other_languages(language, text, expected):
    vocabulary = Vocabulary((Finding("lesion", ("Läsion",)), Finding("tumor", ("tumeur", "肿瘤"))))
    assert reading_of(text, vocabulary, language) == expected


TOKENS = (
    "no not a the mass nodules lesion, or and but is seen. two 5 mm 1,5 cm point by half uh ... ? another one in it"
)


@given(st.lists(st.sampled_from([*TOKENS.split(), "<1>", "<5>"]) | st.text(min_size=1, max_size=4), max_size=30))
def test_any_words_give_ordered_mentions_inside_their_sentences(tokens):
    mentions = find_mentions(said(" ".join(tokens)))
    assert [m.keyword.start for m in mentions] == sorted(m.keyword.start for m in mentions)
    assert all(m.sentence[0].start <= m.keyword.start < m.keyword.end <= m.sentence[-1].end for m in mentions)
