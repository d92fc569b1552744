"""The lines of an ASC file that are not samples: how it was recorded, and which pictures were shown."""

import re
from dataclasses import replace
from pathlib import Path

from gazemark.gaze.readers.plugin import Size, Stimulus
from gazemark.platform.errors import InputError
from gazemark.studies.coordinates import Floats, Rect

NUMBER = r"-?\d{1,12}(?:\.\d+)?"
MESSAGE = re.compile(rf"MSG\s+({NUMBER})\s+(?:(-?\d{{1,9}})\s+)?(.{{0,1000}})")
COORDINATES = re.compile(rf"(GAZE|DISPLAY)_COORDS[\s=]+({NUMBER})[\s,]+({NUMBER})[\s,]+({NUMBER})[\s,]+({NUMBER})")
PICTURE = re.compile(rf"!V\s+IMGLOAD\s+(FILL|CENTER|TOP_LEFT)\s+(.+?)((?:\s+{NUMBER}){{0,4}})\s*$")
BLANKS = ("!V CLEAR", "TRIALID", "TRIAL_RESULT")
TOGETHER = 0.05
"""Pictures that are loaded within this many seconds share the screen."""


class Log:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.eyes, self.rate, self.prescaler, self.kind = 0, 0.0, 1, "GAZE"
        self.screen_size: Size | None = None
        self._corner, self._direction = (0.0, 0.0), (1, 1)
        self._shown: list[Stimulus] = []
        self._showing: list[Stimulus] = []

    @staticmethod
    def changes_samples(line: str) -> bool:
        return line.startswith(("START", "SAMPLES", "PRESCALER")) or "_COORDS" in line

    def note(self, line: str) -> None:
        if line.startswith(("START", "SAMPLES")):
            words = line.split()
            self.eyes = ("LEFT" in words) + ("RIGHT" in words)
            if setup := re.match(r"SAMPLES\s+(\w+).*?RATE\s+(\d{1,5})", line):
                self.kind, self.rate = setup[1], float(setup[2])
        elif prescaler := re.match(r"PRESCALER\s+([1-9]\d{0,3})", line):
            self.prescaler = int(prescaler[1])
        elif end := re.match(rf"END\s+({NUMBER})", line):
            self._blank(float(end[1]) / 1000)
        elif message := MESSAGE.match(line):
            # A number before the text says how many milliseconds before its stamp the event happened.
            self._message((float(message[1]) - int(message[2] or 0)) / 1000, message[3])

    def require_gaze(self) -> None:
        if self.kind != "GAZE":
            raise InputError(f"{self.path}: its samples are {self.kind}, not screen positions. Use edf2asc -sg.")

    def to_screen(self, points: Floats) -> Floats:
        if (self.prescaler, self._corner, self._direction) == (1, (0, 0), (1, 1)):
            return points
        return (points / self.prescaler - self._corner) * self._direction

    def stimuli(self, last_sample: float) -> list[Stimulus]:
        self._blank(last_sample)
        return self._shown

    def _message(self, time: float, text: str) -> None:
        if found := COORDINATES.match(text):
            left, top, right, bottom = map(float, found.groups()[1:])
            # The last pixel is given as 1919 by some scripts and as 1920 by others.
            self.screen_size = int(abs(right - left) + 1) // 2 * 2, int(abs(bottom - top) + 1) // 2 * 2
            if found[1] == "GAZE":
                self._corner, self._direction = (left, top), (1 if right > left else -1, 1 if bottom > top else -1)
        elif picture := PICTURE.match(text):
            if self._showing and time - self._showing[0].start > TOGETHER:
                self._blank(time)
            place = [float(number) for number in picture[3].split()]
            self._showing.append(self._placed(Stimulus(time, time, picture[2]), picture[1], place))
        elif text.startswith(BLANKS):
            self._blank(time)

    def _placed(self, stimulus: Stimulus, mode: str, place: list[float]) -> Stimulus:
        if mode == "FILL":
            return replace(stimulus, rect=self.screen_size and Rect(0, 0, *self.screen_size))
        if len(place) == 4:
            x, y, width, height = place
            back = 0.5 if mode == "CENTER" else 0
            return replace(stimulus, rect=Rect(x - back * width, y - back * height, width, height))
        point = (place[0], place[1]) if len(place) >= 2 else None
        if mode == "TOP_LEFT":
            return replace(stimulus, corner=point or (0, 0))
        middle = self.screen_size and (self.screen_size[0] / 2, self.screen_size[1] / 2)
        return replace(stimulus, centre=point or middle)

    def _blank(self, time: float) -> None:
        self._shown += [replace(stimulus, end=time) for stimulus in self._showing if time > stimulus.start]
        self._showing = []
