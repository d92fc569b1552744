// A mask as the API has it: runs of pixels along rows.

import type { Schemas } from "../../api/client";
import type { Point } from "../../viewer/placement";
import type { Series } from "../../viewer/series";

export type Run = [slice: number, row: number, first: number, length: number];
export type Box = Schemas["BoxRequest"];

/** Sorted, with runs that touch joined. */
export function united(runs: Run[]): Run[] {
  const joined: Run[] = [];
  for (const [slice, row, first, length] of runs.toSorted((a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2])) {
    const last = joined.at(-1);
    if (last && last[0] === slice && last[1] === row && first <= last[2] + last[3]) {
      last[3] = Math.max(last[3], first + length - last[2]);
    } else {
      joined.push([slice, row, first, length]);
    }
  }
  return joined;
}

export function without(runs: Run[], erased: Run[]): Run[] {
  const cutsByRow = Map.groupBy(united(erased), ([slice, row]) => `${slice} ${row}`);
  return runs.flatMap(([slice, row, first, length]) => {
    const pieces: Run[] = [];
    const end = first + length;
    let from = first;
    for (const [, , cut, cutLength] of [...(cutsByRow.get(`${slice} ${row}`) ?? []), [slice, row, end, 0]]) {
      if (Math.min(cut, end) > from) pieces.push([slice, row, from, Math.min(cut, end) - from]);
      from = Math.max(from, cut + cutLength);
    }
    return pieces;
  });
}

/** One touch of the brush: a disc on its slice, or a ball that reaches into the neighbouring ones. */
export function dab(
  { shape, spacing }: Series,
  { x, y }: Point,
  slice: number,
  radiusMm: number,
  ball: boolean,
): Run[] {
  const [slices, rows, columns] = shape;
  const [centreRow, centreColumn] = [Math.round(y), Math.round(x)];
  const runs: Run[] = [];
  const [depth, height] = [ball ? Math.floor(radiusMm / spacing[0]) : 0, Math.floor(radiusMm / spacing[1])];
  for (let k = Math.max(0, slice - depth); k <= Math.min(slices - 1, slice + depth); k++) {
    for (let row = Math.max(0, centreRow - height); row <= Math.min(rows - 1, centreRow + height); row++) {
      const squared = radiusMm ** 2 - ((k - slice) * spacing[0]) ** 2 - ((row - centreRow) * spacing[1]) ** 2;
      const half = Math.floor(Math.sqrt(squared) / spacing[2]);
      const [first, last] = [Math.max(0, centreColumn - half), Math.min(columns - 1, centreColumn + half)];
      if (squared >= 0 && last >= first) runs.push([k, row, first, last - first + 1]);
    }
  }
  return runs;
}

export function joinedBoxes(one: Box, other: Box): Box {
  return {
    x_min: Math.min(one.x_min, other.x_min),
    y_min: Math.min(one.y_min, other.y_min),
    slice_min: Math.min(one.slice_min, other.slice_min),
    x_max: Math.max(one.x_max, other.x_max),
    y_max: Math.max(one.y_max, other.y_max),
    slice_max: Math.max(one.slice_max, other.slice_max),
  };
}

export function boxAround(runs: Run[]): Box {
  return runs
    .map(([slice, row, first, length]) => {
      return { x_min: first, x_max: first + length - 1, y_min: row, y_max: row, slice_min: slice, slice_max: slice };
    })
    .reduce(joinedBoxes);
}

/** An SVG path that fills the mask's pixels on one slice. */
export function pathOf(runs: Run[], slice: number): string {
  const onSlice = runs.filter((run) => run[0] === slice);
  return onSlice.map(([, row, first, length]) => `M${first - 0.5} ${row - 0.5}h${length}v1h${-length}z`).join("");
}
