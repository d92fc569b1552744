"""The geometry of slices at given positions, and what is irregular about it."""

import numpy as np

from gazemark.studies.coordinates import Floats, Geometry

EXACT_MM = 1e-3
"""A slice further than this from where the affine puts it keeps its own position."""


def stack_geometry(shape: tuple[int, int], axes: Floats, origins: Floats, thickness: float) -> Geometry:
    """`axes` (3, 2) are the steps to the next column and row. `origins` (slices, 3) are in order along the normal."""
    affine = np.eye(4)
    affine[:3, :2], affine[:3, 3] = axes, origins[0]
    even = Geometry((len(origins), *shape), affine)
    affine[:3, 2] = (origins[-1] - origins[0]) / (len(origins) - 1) if len(origins) > 1 else even.normal * thickness
    if np.abs(even.slice_origins - origins).max() <= EXACT_MM:
        return even
    return Geometry(even.shape, affine, origins)


def tilt_degrees(geometry: Geometry) -> float:
    """The angle between the slices' normal and the direction in which they advance."""
    step = geometry.affine[:3, 2]
    return float(np.degrees(np.arctan2(np.linalg.norm(np.cross(step, geometry.normal)), abs(step @ geometry.normal))))


def irregularities(geometry: Geometry) -> list[str]:
    """Sentences for a person who expects a regular grid."""
    notes = []
    if (tilt := tilt_degrees(geometry)) > 0.1:
        notes.append(f"The slices are tilted by {tilt:.1f}° against the direction in which they advance.")
    steps = np.abs(np.diff(geometry.slice_origins @ geometry.normal))
    if len(steps) > 1 and np.ptp(steps) > max(0.02, 0.02 * steps.min()):
        multiples = steps / steps.min()
        if np.abs(multiples - np.rint(multiples)).max() < 0.05 and np.median(multiples) < 1.05:
            missing = int(np.rint(multiples).sum()) - len(steps)
            notes.append(f"{missing} slice{' seems' if missing == 1 else 's seem'} to be missing.")
        else:
            notes.append(f"The slices are unevenly spaced, from {steps.min():.2f} to {steps.max():.2f} mm apart.")
    return notes


def plane(geometry: Geometry) -> str:
    """The nearest anatomical plane, or nothing for an image that is not placed in a patient."""
    return ("sagittal", "coronal", "axial")[int(np.abs(geometry.normal).argmax())] if geometry.in_patient else ""
