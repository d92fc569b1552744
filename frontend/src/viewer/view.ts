// What a viewport shows, as plain data, and the ways it changes.

import { conventionalOrientation, gridOf, pixelSpacing, sliceCount } from "./geometry";
import {
  imageToScreen,
  type Orientation,
  oriented,
  type Placement,
  type Point,
  pixelScale,
  type Rect,
  refitted,
  type Size,
  screenToImage,
} from "./placement";
import type { Series } from "./series";

export interface Window {
  center: number;
  width: number;
}

export interface View extends Orientation {
  series: Series;
  slice: number;
  window: Window;
  /** On top of the series' own polarity. */
  invert: boolean;
  /** The image point in the middle of the viewport. */
  center: Point;
  /** Millimetres across the viewport's shorter side, or null to fit the whole image. */
  field: number | null;
  /** A recorded placement to show again. It overrides `center` and `field`; `clip` is fitted to the viewport. */
  recorded?: { rect: Rect; clip: Rect };
}

export type ViewChange = (view: View) => View;

const LEAST_ZOOM = 0.25;
const MOST_ZOOM = 64;

function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** A series as it first appears: the middle slice, fitted, upright, in its own window. */
export function viewOf(series: Series, changes: Partial<View> = {}): View {
  const { columns, rows } = gridOf(series);
  return {
    series,
    slice: Math.floor(sliceCount(series) / 2),
    window: series.window,
    invert: false,
    center: { x: (columns - 1) / 2, y: (rows - 1) / 2 },
    field: null,
    ...conventionalOrientation(series),
    ...changes,
  };
}

/** The image's width and height on the screen, in millimetres. */
function extentOf(view: View): Size {
  const [{ columns, rows }, spacing] = [gridOf(view.series), pixelSpacing(view.series)];
  const { x, y } = oriented({ x: columns * spacing.x, y: rows * spacing.y }, view);
  return { width: Math.abs(x), height: Math.abs(y) };
}

function fittingScale(view: View, size: Size): number {
  const extent = extentOf(view);
  return Math.min(size.width / extent.width, size.height / extent.height);
}

/** Where the image lies, in CSS pixels from the top-left corner of a viewport of `size`. */
export function placementOf(view: View, size: Size): Placement {
  const orientation = { flipX: view.flipX, flipY: view.flipY, quarterTurns: view.quarterTurns };
  if (view.recorded) return refitted({ ...orientation, rect: view.recorded.rect }, view.recorded.clip, size);
  const scale = view.field ? Math.min(size.width, size.height) / view.field : fittingScale(view, size);
  const extent = extentOf(view);
  const rect = { left: 0, top: 0, width: extent.width * scale, height: extent.height * scale };
  const center = imageToScreen(view.center, { ...orientation, rect }, gridOf(view.series));
  return { ...orientation, rect: { ...rect, left: size.width / 2 - center.x, top: size.height / 2 - center.y } };
}

/** CSS pixels per millimetre. */
function scaleOf(view: View, size: Size): number {
  return pixelScale(placementOf(view, size), gridOf(view.series)).x / pixelSpacing(view.series).x;
}

/** 1 when the whole image just fits. */
export function zoomOf(view: View, size: Size): number {
  return scaleOf(view, size) / fittingScale(view, size);
}

export function atSlice(view: View, slice: number): View {
  const within = clamp(Math.round(slice), 0, sliceCount(view.series) - 1);
  return within === view.slice ? view : { ...view, slice: within };
}

/** Moves the image by `shift` CSS pixels. Some of it always stays in sight. */
export function panned(view: View, shift: Point, size: Size): View {
  const grid = gridOf(view.series);
  const middle = { x: size.width / 2 - shift.x, y: size.height / 2 - shift.y };
  const { x, y } = screenToImage(middle, placementOf(view, size), grid);
  return { ...view, center: { x: clamp(x, -0.5, grid.columns - 0.5), y: clamp(y, -0.5, grid.rows - 0.5) } };
}

/** The field that a view has, or that holds the whole image in a viewport of any shape. */
export function fieldOf(view: View): number {
  const { width, height } = extentOf(view);
  return view.field ?? Math.max(width, height);
}

/** Magnifies about the middle of the viewport. */
export function magnified(view: View, factor: number): View {
  const whole = fieldOf({ ...view, field: null });
  return { ...view, field: clamp(fieldOf(view) / factor, whole / MOST_ZOOM, whole / LEAST_ZOOM) };
}

/** Magnifies, keeping the point at `anchor` in its place. */
export function zoomed(view: View, factor: number, size: Size, anchor: Point): View {
  const field = Math.min(size.width, size.height) / scaleOf(view, size);
  const after = magnified({ ...view, field }, factor);
  const drift = 1 - field / fieldOf(after);
  return panned(after, { x: (anchor.x - size.width / 2) * drift, y: (anchor.y - size.height / 2) * drift }, size);
}

/** Dragging right widens the window and dragging down darkens it, in steps that suit the data's range. */
export function windowed(view: View, drag: Point): View {
  const { center, width } = view.window;
  const narrowest = view.series.window.width / 1000;
  const window = {
    center: center + (drag.y * width) / 400,
    width: Math.max(narrowest, width * Math.exp(drag.x / 250)),
  };
  return { ...view, window };
}

/** Mirrors what is on the screen, which is the image's other axis after an odd number of turns. */
export function flipped(view: View, axis: "horizontal" | "vertical"): View {
  const key = (axis === "horizontal") === (view.quarterTurns % 2 === 0) ? "flipX" : "flipY";
  return { ...view, [key]: !view[key] };
}

export function turned(view: View): View {
  return { ...view, quarterTurns: (view.quarterTurns + 1) % 4 };
}

export function reset(view: View): View {
  return viewOf(view.series, { slice: view.slice });
}
