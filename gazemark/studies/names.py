"""The names by which people know images: paths, whole or in part, and UIDs."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from gazemark.studies.privacy.pseudonyms import Pseudonyms, folded
from gazemark.studies.sources import FileStack

EXTENSION = re.compile(r"\.(nii(?=\.gz$)|(?:nii|png|jpe?g|dcm|dicom|ima|zip)$)(\.gz)?")
UPLOAD_FOLDER = re.compile(r"upload-[0-9a-f-]{36}")
"""Where an upload is staged. What lies above it is no part of the uploader's names."""
SERIES_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
FOLDERS_KEPT = 8
WHOLE_SERIES = -1

Named = TypeVar("Named")


class Name(NamedTuple):
    stem: str
    extension: str = ""
    folders: tuple[str, ...] = ()
    """The innermost first."""

    @classmethod
    def parse(cls, written: str) -> "Name":
        """Letter case, how accents are composed, the kind of slash and leading `..` do not matter."""
        parts = posixpath.normpath(folded(written).replace("\\", "/")).split("/")
        known = []
        for part in reversed(parts):
            if part in ("", ".", "..") or UPLOAD_FOLDER.fullmatch(part):
                break
            known.append(part)
        last = known[0] if known else ""
        found = EXTENSION.search(last)
        return cls(last[: found.start()] if found else last, found[1] if found else "", (*known[1 : FOLDERS_KEPT + 1],))

    @classmethod
    def of_file(cls, location: str, step: str = "") -> "Name":
        """The full name of a file on this machine, or of the one a relative `step` away from it."""
        return cls.parse(str(Path(location, step).absolute()))

    def agrees(self, other: "Name") -> bool:
        """Whether both say the same as far as both go: `b/c` agrees with `a/b/c.png`, and `x/b/c.png` does not."""
        same_type = self.extension == other.extension or not (self.extension and other.extension)
        return self.stem == other.stem and same_type and all(map(str.__eq__, self.folders, other.folders))

    def keyed(self, pseudonyms: Pseudonyms) -> "Name":
        folders = tuple(pseudonyms.key("folder", folder)[:8] for folder in self.folders)
        return Name(pseudonyms.key("name", self.stem), self.extension, folders)


class NameIndex(Generic[Named]):
    """Finds what a name agrees with, without going through every `IM0001` that there is."""

    def __init__(self, named: Iterable[tuple[Name, Named]]) -> None:
        self._by_stem: dict[str, list[tuple[Name, Named]]] = defaultdict(list)
        self._by_folder: dict[tuple[str, ...], list[tuple[Name, Named]]] = defaultdict(list)
        for name, thing in named:
            self._by_stem[name.stem].append((name, thing))
            self._by_folder[name.stem, *name.folders[:1]].append((name, thing))

    def find(self, name: Name) -> list[Named]:
        near = self._by_stem[name.stem]
        if name.folders:
            near = self._by_folder[name.stem, name.folders[0]] + self._by_folder[name.stem,]
        return list(dict.fromkeys(thing for known, thing in near if name.agrees(known)))


def names_of(stack: FileStack) -> Iterator[tuple[Name, int]]:
    """Each name of a stack with the slice that it names. A DICOM series is also known by its folders and zips."""
    one_file_a_slice = stack.format == "dicom" and len(stack.sources) == len(stack.slices) > 1
    containers: set[Path] = set()
    for index, source in enumerate(stack.sources):
        yield Name.of_file(source.location), index if one_file_a_slice else WHOLE_SERIES
        if stack.format == "dicom":
            containers.update(Path(source.location).parents[: source.name.count("/") + 1])
    yield from ((name, WHOLE_SERIES) for folder in containers if (name := Name.of_file(str(folder))).stem)
    if stack.format == "dicom":
        yield from ((Name.parse(uid), WHOLE_SERIES) for uid in (stack.study_key, stack.series_key))
        uids = dict.fromkeys(image.instance for image in stack.slices)
        for index, uid in enumerate(uids):
            yield Name.parse(uid), index if len(uids) == len(stack.slices) > 1 else WHOLE_SERIES
