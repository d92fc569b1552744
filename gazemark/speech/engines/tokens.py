"""From Whisper's tokens to words."""

from collections.abc import Iterable

from gazemark.speech.words import Word

OPENERS = "\"'“¿¡([{"


def join_punctuation(pieces: Iterable[Word]) -> list[Word]:
    """Whisper times punctuation as words, and gives it the pauses. Here it joins its word and adds no time to it.

    The pieces keep Whisper's leading spaces, which tell "2 .5" (one number) from "2. 5".
    """
    words: list[Word] = []
    opener = ""
    for piece in pieces:
        text = piece.text.strip()
        spoken = any(character.isalnum() for character in text)
        if not spoken and text and text in OPENERS and (piece.text[0] == " " or not words):
            opener += text
        elif words and not spoken:
            words[-1] = Word(words[-1].text + text, words[-1].start, words[-1].end, words[-1].probability)
        elif words and not opener and text[0] in ".,-'/:":
            last = words[-1]
            words[-1] = Word(last.text + text, last.start, piece.end, min(last.probability, piece.probability))
        elif spoken:
            words.append(Word(opener + text, piece.start, piece.end, piece.probability))
            opener = ""
    return words
