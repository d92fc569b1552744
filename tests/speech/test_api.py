import pytest

from gazemark.gaze.models import Reading
from gazemark.platform.models import Job
from gazemark.speech.models import Transcript
from gazemark.speech.services import mentions_of


def passage(client, url, index, text):
    words = client.get(url).json()["sentences"][index]["words"]
    was = " ".join(word["text"] for word in words)
    return {"start": words[0]["start"], "end": words[-1]["end"], "was": was, "text": text}


def test_a_transcript_has_sentences_with_their_mentions(api, client_for, transcribed):
    reading = transcribed("A 12 mm nodule in the left lung. No effusion.")
    transcript = client_for("reviewer").get(f"{api}/readings/{reading.pk}/transcript/").json()
    [seen], [denied] = (sentence["mentions"] for sentence in transcript["sentences"])
    assert (seen["finding"], seen["side"], seen["size_mm"], seen["keyword"]["start"]) == ("nodule", "left", 12, 2.9)
    assert (transcript["status"], denied["negated"]) == ("complete", True)


@pytest.mark.parametrize(("has_audio", "status"), [(True, "waiting"), (False, "no_audio")])
def test_a_reading_without_a_transcript_says_why(api, project, client_for, has_audio, status):
    reading = Reading.objects.create(project=project, name="Head", has_audio=has_audio)
    assert client_for("admin").get(f"{api}/readings/{reading.pk}/transcript/").json()["status"] == status


def test_a_transcript_is_for_its_reader_and_reviewers(api, client_for, transcribed):
    own = client_for("reader")
    url = f"{api}/readings/{transcribed('Mrs Doe has a mass.', reader=own.user).pk}/transcript/"
    correction = passage(own, url, 0, "A mass.")
    for role, status in [("reader", 404), ("read_only", 403)]:
        assert client_for(role).get(url).status_code == status
        assert client_for(role).post(f"{url}revisions/", correction).status_code == status
    assert own.post(f"{url}revisions/", correction).status_code == 201


def test_a_correction_changes_the_mentions_and_asks_for_fusion(api, client_for, transcribed):
    reading, reviewer = transcribed("There is a moth. No mass."), client_for("reviewer")
    url = f"{api}/readings/{reading.pk}/transcript/"
    assert reviewer.post(f"{url}revisions/", passage(reviewer, url, 0, "There is a cyst.")).status_code == 201
    assert [(m.finding, m.keyword.start) for m in mentions_of(reading)] == [("cyst", 2.9), ("mass", 3.5)]
    assert Job.objects.filter(kind="fuse", subject=reading.pk).exists()
    [revision] = reviewer.get(url).json()["revisions"]
    assert (revision["was"], revision["text"]) == ("There is a moth.", "There is a cyst.")
    assert revision["author"]["name"] == str(reviewer.user)


def test_two_people_cannot_overwrite_each_other_but_can_correct_different_sentences(api, client_for, transcribed):
    url = f"{api}/readings/{transcribed('There is a moth. No mess.').pk}/transcript/"
    one, other = client_for("reviewer"), client_for("reviewer")
    stale, elsewhere = passage(other, url, 0, "There is a mass."), passage(other, url, 1, "No mass.")
    one.post(f"{url}revisions/", passage(one, url, 0, "There is a cyst."))
    refused = other.post(f"{url}revisions/", stale)
    assert refused.status_code == 409
    assert "There is a cyst." in refused.json()["error"]["message"]
    assert other.post(f"{url}revisions/", elsewhere).json()["number"] == 2


@pytest.mark.parametrize(
    "change",
    [{"start": 9}, {"text": "A  mass."}, {"text": "x" * 4001}, {"start": 900, "end": 901, "was": ""}, {"end": "inf"}],
)
def test_a_senseless_correction_is_refused(api, client_for, transcribed, change):
    url, admin = f"{api}/readings/{transcribed('A mass.').pk}/transcript/", client_for("admin")
    assert admin.post(f"{url}revisions/", passage(admin, url, 0, "A cyst.") | change).status_code == 400


def test_a_transcript_that_is_still_growing_cannot_be_corrected(api, client_for, transcribed):
    url, admin = f"{api}/readings/{transcribed('A mass.').pk}/transcript/", client_for("admin")
    Transcript.objects.update(complete=False)
    assert admin.post(f"{url}revisions/", passage(admin, url, 0, "A cyst.")).status_code == 400


def test_a_new_vocabulary_applies_and_offers_to_process_again(api, client_for, transcribed):
    reading, admin = transcribed("A rupture and a mass."), client_for("admin")
    settings = admin.get(f"{api}/speech/").json()
    assert admin.put(f"{api}/speech/", settings).json() == settings
    changed = settings | {"vocabulary": {"findings": [{"name": "tear", "synonyms": ["rupture"], "code": "X:1"}]}}
    assert client_for("reviewer").put(f"{api}/speech/", changed).status_code == 403
    assert admin.put(f"{api}/speech/", changed).json()["outdated_readings"] == 1
    assert [(mention.finding, mention.code) for mention in mentions_of(reading)] == [("tear", "X:1")]
    assert admin.put(f"{api}/speech/", settings).status_code == 409
    assert admin.post(f"{api}/speech/process/").json() == {"readings": 1}
    assert Job.objects.get(kind="transcribe", subject=reading.pk).queue == "speech"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model": "/srv/models/mine"}, "not a valid choice"),
        ({"language": "xx"}, "no language"),
        ({"language": "de", "model": "base.en"}, "only English"),
        ({"vocabulary": {"findings": []}}, "at least 1"),
        ({"vocabulary": {"findings": [{"name": "mass"}, {"name": "Mass"}]}}, "listed twice"),
    ],
)
def test_bad_settings_are_refused(api, client_for, change, message):
    admin = client_for("admin")
    refused = admin.put(f"{api}/speech/", admin.get(f"{api}/speech/").json() | change)
    assert refused.status_code == 400
    assert message in refused.json()["error"]["message"]


def test_every_offered_preset_can_be_saved(api, client_for):
    admin = client_for("admin")
    presets = admin.get(f"{api}/speech/choices/").json()["presets"]
    assert set(presets) == {"brain", "chest", "prostate"}
    for preset in presets.values():
        settings = admin.get(f"{api}/speech/").json() | {"vocabulary": preset}
        assert admin.put(f"{api}/speech/", settings).json()["vocabulary"] == preset
