"""A patient's split follows from a keyed hash of their pseudonym alone, so no other data can move them."""

from dataclasses import dataclass

from gazemark.studies.privacy.pseudonyms import Pseudonyms

SPLITS = ("train", "validation", "test")
DEFAULT_SHARE = 0.15


@dataclass(frozen=True)
class Splitter:
    pseudonyms: Pseudonyms
    validation: float = DEFAULT_SHARE
    test: float = DEFAULT_SHARE

    def split_of(self, pseudonym: str) -> str:
        place = int.from_bytes(self.pseudonyms.digest("split", pseudonym)[:6]) / 2**48
        # The test set comes first, so that a change of the validation share leaves it alone.
        return "test" if place < self.test else "validation" if place < self.test + self.validation else "train"
