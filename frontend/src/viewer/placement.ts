// How an image lies on the screen. This mirrors `Placement` in gazemark/studies/coordinates.py.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Size {
  left: number;
  top: number;
}

/** The image is flipped, then turned clockwise. */
export interface Orientation {
  flipX: boolean;
  flipY: boolean;
  quarterTurns: number;
}

/** The oriented image is stretched over `rect`, which overhangs the viewport when zoomed in. */
export interface Placement extends Orientation {
  rect: Rect;
}

export interface PixelGrid {
  columns: number;
  rows: number;
}

/** The direction on the screen of a direction in the image. */
export function oriented({ x, y }: Point, { flipX, flipY, quarterTurns }: Orientation): Point {
  let [across, down] = [flipX ? -x : x, flipY ? -y : y];
  for (let turn = 0; turn < quarterTurns; turn++) [across, down] = [-down, across];
  return { x: across, y: down };
}

/** The direction in the image of a direction on the screen. */
export function unoriented({ x, y }: Point, { flipX, flipY, quarterTurns }: Orientation): Point {
  let [across, down] = [x, y];
  for (let turn = 0; turn < quarterTurns; turn++) [across, down] = [down, -across];
  return { x: flipX ? -across : across, y: flipY ? -down : down };
}

/** (0, 0) is the centre of the first pixel. */
export function imageToScreen({ x, y }: Point, placement: Placement, { columns, rows }: PixelGrid): Point {
  const { left, top, width, height } = placement.rect;
  const fromMiddle = oriented({ x: (x + 0.5) / columns - 0.5, y: (y + 0.5) / rows - 0.5 }, placement);
  return { x: left + (fromMiddle.x + 0.5) * width, y: top + (fromMiddle.y + 0.5) * height };
}

/** A point beside the image lands outside it; nothing is clamped. */
export function screenToImage({ x, y }: Point, placement: Placement, { columns, rows }: PixelGrid): Point {
  const { left, top, width, height } = placement.rect;
  const fromMiddle = unoriented({ x: (x - left) / width - 0.5, y: (y - top) / height - 0.5 }, placement);
  return { x: (fromMiddle.x + 0.5) * columns - 0.5, y: (fromMiddle.y + 0.5) * rows - 0.5 };
}

export function isOnImage({ x, y }: Point, { columns, rows }: PixelGrid): boolean {
  return x >= -0.5 && x < columns - 0.5 && y >= -0.5 && y < rows - 0.5;
}

/** `imageToScreen` as the six numbers of a canvas or SVG matrix. */
export function imageMatrix(placement: Placement, grid: PixelGrid): [number, number, number, number, number, number] {
  const at = (x: number, y: number) => imageToScreen({ x, y }, placement, grid);
  const [origin, column, row] = [at(0, 0), at(1, 0), at(0, 1)];
  return [column.x - origin.x, column.y - origin.y, row.x - origin.x, row.y - origin.y, origin.x, origin.y];
}

/** Screen pixels per column (`x`) and per row (`y`). */
export function pixelScale({ rect, quarterTurns }: Placement, { columns, rows }: PixelGrid): Point {
  const [along, across] = quarterTurns % 2 ? [rect.height, rect.width] : [rect.width, rect.height];
  return { x: along / columns, y: across / rows };
}

/** The same picture as `placement` showed within `clip`, scaled to fit a viewport of `size`. */
export function refitted(placement: Placement, clip: Rect, size: Size): Placement {
  const { rect } = placement;
  const scale = Math.min(size.width / clip.width, size.height / clip.height);
  const left = size.width / 2 + (rect.left - clip.left - clip.width / 2) * scale;
  const top = size.height / 2 + (rect.top - clip.top - clip.height / 2) * scale;
  return { ...placement, rect: { left, top, width: rect.width * scale, height: rect.height * scale } };
}
