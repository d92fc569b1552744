"""Forms the frames of DICOM files into stacks."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from gazemark.studies.coordinates import Geometry
from gazemark.studies.placing import stack_geometry
from gazemark.studies.sources.dicom.frames import Frame
from gazemark.studies.sources.dicom.phases import split_phases
from gazemark.studies.sources.files import SourceFile
from gazemark.studies.sources.filestack import FileStack

SAME_COSINE = 5e-4
LONGEST_STUDY_SECONDS = 7 * 86_400
SECTIONAL = frozenset({"CT", "MR", "PT", "OT", "SC", "SEG"})
"""Modalities whose images form a stack even without positions. A series of radiographs does not."""


def form_stacks(frames: Iterable[Frame]) -> list[FileStack]:
    """Stacks in order of patient, study, series number and phase. No frame may be given twice."""
    series = defaultdict(list)
    study_starts: dict[str, float] = {}
    for frame in frames:
        facts = frame.facts
        series[facts.patient, facts.study_uid, facts.series_uid, facts.number].append(frame)
        if frame.moment is not None:
            study_starts[facts.study_uid] = min(frame.moment, study_starts.get(facts.study_uid, frame.moment))
    stacks = []
    for key in sorted(series, key=lambda key: (key[0], key[1], key[3] or 0, key[2])):
        phases = [phase for group in _parallel_groups(series[key]) for phase in _phases(group)]
        stacks += [_stack(phase, index, study_starts.get(key[1])) for index, phase in enumerate(phases)]
    return stacks


def with_only(stack: FileStack, files: set[SourceFile]) -> FileStack:
    frames = [frame for frame in stack.slices if isinstance(frame, Frame) and frame.source in files]
    return replace(stack, slices=frames, geometry=_geometry(frames))


def _parallel_groups(frames: list[Frame]) -> list[list[Frame]]:
    """Frames of one size and orientation, the largest group first and localisers last."""
    groups: dict[object, list[list[Frame]]] = defaultdict(list)
    for frame in sorted(frames, key=lambda frame: (frame.instance_number, frame.source.name, frame.index)):
        layout = frame.pixels.layout
        stands_alone = not frame.position and (layout.number_of_frames > 1 or frame.facts.modality not in SECTIONAL)
        inverted = layout.photometric_interpretation == "MONOCHROME1"
        alike = groups[frame.shape, frame.pixels.colour, inverted, frame.is_localiser, stands_alone and frame.source]
        group = next((group for group in reversed(alike) if _parallel(group[0], frame)), None)
        if group is None:
            alike.append([frame])
        else:
            group.append(frame)
    found = [group for alike in groups.values() for group in alike]
    return sorted(
        found, key=lambda group: (group[0].is_localiser, -len(group), group[0].instance_number, group[0].instance)
    )


def _parallel(first: Frame, second: Frame) -> bool:
    ours, theirs = first.orientation + first.spacing, second.orientation + second.spacing
    if ours == theirs or len(ours) != len(theirs):
        return ours == theirs
    return all(abs(a - b) < SAME_COSINE for a, b in zip(ours, theirs, strict=True))


def _phases(frames: list[Frame]) -> list[list[Frame]]:
    return split_phases(frames) if frames[0].position else [frames]


def _geometry(frames: list[Frame]) -> Geometry:
    first = frames[0]
    between_rows, between_columns = first.spacing or (first.aspect, 1.0)
    if not first.position:
        affine = np.diag([between_columns, between_rows, first.thickness, 1.0])
        return Geometry((len(frames), *first.shape), affine, in_patient=False)
    axes = np.reshape(first.orientation, (2, 3)).T * (between_columns, between_rows)
    geometry = stack_geometry(first.shape, axes, np.array([frame.position for frame in frames]), first.thickness)
    return replace(geometry, in_patient=bool(first.spacing))


def _stack(frames: list[Frame], phase: int, first_moment: float | None) -> FileStack:
    middle = frames[len(frames) // 2]
    facts = middle.facts
    start = min((frame.moment for frame in frames if frame.moment is not None), default=None)
    study_start = facts.study_start
    # Where one of the two has lost its date, their difference would give the other away.
    if study_start is None or first_moment is None or not 0 <= first_moment - study_start < LONGEST_STUDY_SECONDS:
        study_start = first_moment
    seconds = None if start is None or study_start is None else round(start - study_start, 3)
    return FileStack(
        "dicom",
        _geometry(frames),
        frames,
        study_key=facts.study_uid,
        series_key=facts.series_uid,
        frame_of_reference=facts.frame_of_reference,
        number=facts.number,
        phase=phase,
        modality=facts.modality,
        patient=facts.patient,
        description=facts.description,
        calibrated=bool(middle.spacing),
        inverted=middle.pixels.layout.photometric_interpretation == "MONOCHROME1",
        window=middle.window,
        b_value=middle.contrast.b_value,
        echo_time=middle.contrast.echo_time,
        seconds=seconds if (seconds or 0) < LONGEST_STUDY_SECONDS else None,
        hold_reason=next((frame.hold_reason for frame in frames if frame.hold_reason), ""),
    )
