import re

from gazemark.speech.words import Word


def said(text, start=0.0):
    """Words of 0.3 s each. `<1.5>` is a pause of that many seconds."""
    words = []
    for token in text.split():
        if pause := re.fullmatch(r"<([\d.]+)>", token):
            start += float(pause[1])
        else:
            words.append(Word(token, round(start, 3), round(start + 0.3, 3), 0.9))
            start += 0.3
    return words
