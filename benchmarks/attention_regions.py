"""Where the regions of the simulated readings lie, and what each cut-off for proposals would put in the queue."""

from pathlib import PurePath

import numpy as np

from benchmarks.measuring import DATA
from gazemark.gaze.attention.regions import PROPOSAL_SECONDS, Region, find_regions, unnamed_regions
from gazemark.gaze.folder import read_folder
from gazemark.platform.tables import read_table
from gazemark.studies.coordinates import Floats, Voxel


def report(name: str) -> None:
    folder = read_folder(DATA / "recordings" / name)
    stacks, truth = folder.recording.stacks, read_table(DATA / "recordings" / name / "truth.csv")
    index = {PurePath(image.name).name: number for number, image in enumerate(folder.images)}
    corners = [[truth.numbers(f"{axis}_{end}") for axis in Voxel._fields] for end in ("min", "max")]
    lesion_stacks = [index[PurePath(image).name] for image in truth.texts("image")]
    boxes: dict[int, Floats] = dict(zip(lesion_stacks, np.transpose(corners, (2, 0, 1)), strict=True))
    named = [(stack, Voxel(*box.mean(axis=0))) for stack, box in boxes.items()]

    def lesions_under(regions: list[Region]) -> int:
        return len({r.stack for r in regions if np.abs(r.point - np.clip(r.point, *boxes[r.stack])).max() <= 0.5})

    regions = find_regions(folder.recording)
    tops = list({region.stack: region for region in reversed(regions)}.values())
    print(f"\n{name} (simulated): the top region lies in the lesion's box in {lesions_under(tops)} of {len(boxes)}")
    print("cut-off s  proposals, all lesions named  proposals, no dictation  lesions among those")
    for cut_off in (0.5, 1.0, 1.5, PROPOSAL_SECONDS, 3.0):
        spare, silent = (unnamed_regions(regions, points, stacks, cut_off) for points in (named, []))
        print(f"{cut_off:9}{len(spare):30}{len(silent):25}{lesions_under(silent):21}")


if __name__ == "__main__":
    for recording in ("scripted", "free", "chest"):
        report(recording)
