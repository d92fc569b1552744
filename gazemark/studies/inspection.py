"""What `gazemark inspect` says about stacks, to scripts and to people."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gazemark.platform.progress import Progress
from gazemark.studies.placing import irregularities, plane, tilt_degrees
from gazemark.studies.sources import FileStack, Scan, require_images, scan
from gazemark.studies.sources.damage import cut_short, without_files


def inspected(path: Path, progress: Progress) -> Scan:
    """What an import would find, without the files that it would find cut short."""
    found = scan(path, progress)
    errors = cut_short(found.stacks)
    found.failed += errors.values()
    found.stacks = [rest for stack in found.stacks if (rest := without_files(stack, errors))]
    require_images(path, found)
    return found


def describe(stack: FileStack) -> dict[str, Any]:
    geometry = stack.geometry
    return {
        "file": stack.slices[0].source.name,
        "format": stack.format,
        "patient": stack.patient or None,
        "study": stack.study_key if stack.format == "dicom" else None,
        "series": stack.number,
        "phase": stack.phase,
        "modality": stack.modality,
        "description": stack.description,
        "shape": list(geometry.shape),
        "spacing": list(geometry.spacing),
        "affine": (geometry.affine + 0.0).tolist(),
        "slice_origins": None if geometry.origins is None else geometry.origins.tolist(),
        "in_patient": geometry.in_patient,
        "calibrated": stack.calibrated,
        "plane": plane(geometry) or None,
        "tilt_degrees": round(tilt_degrees(geometry), 3),
        "inverted": stack.inverted,
        "b_value": stack.b_value,
        "echo_time": stack.echo_time,
        "seconds": stack.seconds,
        "notes": _notes(stack),
    }


def summary(stacks: Sequence[FileStack]) -> str:
    lines = []
    study = None
    for stack in stacks:
        if stack.study_key != study:
            is_dicom = stack.format == "dicom"
            lines.append(f"Study of {stack.patient or 'an unknown patient'}" if is_dicom else stack.sources[0].name)
        study = stack.study_key
        lines.append(f"  {_line(stack)}")
        lines += [f"    {note}" for note in _notes(stack)]
    # Text from a file must not steer the terminal.
    return "\n".join("".join(letter if letter.isprintable() else "?" for letter in line) for line in lines)


def _notes(stack: FileStack) -> list[str]:
    held = [f"An import would hold it. {stack.hold_reason}"] if stack.hold_reason else []
    return irregularities(stack.geometry) + held


def _line(stack: FileStack) -> str:
    geometry = stack.geometry
    parts = [
        "" if stack.number is None else f"series {stack.number}",
        f"phase {stack.phase}" if stack.phase else "",
        stack.modality if stack.format == "dicom" else "",
        stack.description,
        " x ".join(map(str, geometry.shape)),
        " x ".join(f"{value:.4g}" for value in geometry.spacing) + " mm" if stack.calibrated else "",
        plane(geometry),
        "" if stack.b_value is None else f"b={stack.b_value:g}",
    ]
    return "  ".join(filter(None, parts))
