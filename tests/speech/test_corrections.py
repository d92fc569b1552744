from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazemark.speech.corrections import apply, reword, span
from gazemark.speech.words import shifted, text_of
from tests.speech.dictating import said

HEARD = said("Normal skull. <2> There is a legion in the cellar. <3> Next case.", start=5)
SENTENCE = HEARD[2].start, HEARD[8].end


def corrected(text):
    return apply(HEARD, [reword(HEARD, HEARD, *SENTENCE, text)])


def times(words):
    return [(round(word.start, 6), round(word.end, 6)) for word in words]


def test_replaced_words_take_the_times_of_the_misheard_ones():
    words = corrected("there is a lesion in the sella")
    assert text_of(words) == "Normal skull. there is a lesion in the sella Next case."
    assert times(words) == times(HEARD)


def test_adding_and_deleting_words_hardly_moves_the_others():
    words = corrected("Now there is a small legion.")
    assert text_of(words[2:8]) == "Now there is a small legion."
    assert times(words[3:6]) == times(HEARD[2:5])
    assert (words[7].start, words[7].end) == pytest.approx((HEARD[5].start, HEARD[5].end), abs=0.011)
    assert HEARD[1].end < words[2].start < words[2].end == pytest.approx(HEARD[2].start)


def test_a_correction_outlasts_a_hearing_with_other_words_and_times():
    rewording = reword(HEARD, HEARD, *SENTENCE, "There is a lesion in the sella.")
    again = shifted(said("Formal skull. <2> So there is allusion in a seller. <3> Next case.", start=5), -0.2)
    assert text_of(apply(again, [rewording])) == "Formal skull. There is a lesion in the sella. Next case."


def test_a_deleted_sentence_comes_back_with_its_times():
    deletion = reword(HEARD, HEARD, *SENTENCE, "")
    words = apply(HEARD, [deletion])
    assert text_of(words) == "Normal skull. Next case."
    restored = reword(words, HEARD, deletion.start, deletion.end, text_of(HEARD[2:9]))
    assert times(apply(words, [restored])) == times(HEARD)


def test_words_that_were_not_heard_at_all_fill_the_chosen_time():
    [first, last] = reword(HEARD, HEARD, 10.5, 11.5, "A mass.").words
    assert (first.start, last.end) == pytest.approx((10.5, 11.5))


edits = st.tuples(
    st.integers(0, 12), st.integers(0, 4), st.lists(st.sampled_from(["a", "is", "mass", "the", "Next", "?"]))
)


@given(st.lists(edits, max_size=6))
def test_any_edits_keep_the_words_in_order_and_change_only_their_passage(steps):
    words = list(HEARD)
    for first, more, texts in steps:
        if chosen := words[first : first + more + 1]:
            passage = span(words, chosen[0].start, chosen[-1].end)
            expected = [*text_of(words[: passage.start]).split(), *texts, *text_of(words[passage.stop :]).split()]
            words = apply(words, [reword(words, HEARD, chosen[0].start, chosen[-1].end, " ".join(texts))])
            assert [word.text for word in words] == expected
            assert all(a.start < a.end <= b.start + 1e-9 for a, b in pairwise(words))
