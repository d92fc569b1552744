// Patient coordinates (LPS mm) for display and linking. What is stored is converted by the server alone.

import { type Orientation, type PixelGrid, type Point, unoriented } from "./placement";
import type { Series } from "./series";

export type Vector = [number, number, number];

export interface Voxel extends Point {
  slice: number;
}

const dot = (a: Vector, b: Vector) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const plus = (a: Vector, b: Vector, times: number) => a.map((value, axis) => value + b[axis] * times) as Vector;
const unit = (vector: Vector) => plus([0, 0, 0], vector, 1 / Math.hypot(...vector));

function affineColumn({ affine }: Series, index: number): Vector {
  return [affine[0][index], affine[1][index], affine[2][index]];
}

export function sliceCount(series: Series): number {
  return series.shape[0];
}

export function gridOf(series: Series): PixelGrid {
  return { rows: series.shape[1], columns: series.shape[2] };
}

/** Millimetres between columns (`x`) and rows (`y`). */
export function pixelSpacing(series: Series): Point {
  return { x: series.spacing[2], y: series.spacing[1] };
}

export function normalOf(series: Series): Vector {
  const [a, b] = [affineColumn(series, 0), affineColumn(series, 1)];
  return unit([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]);
}

function sliceOrigin(series: Series, slice: number): Vector {
  return (
    (series.origins?.[slice] as Vector | undefined) ?? plus(affineColumn(series, 3), affineColumn(series, 2), slice)
  );
}

function inPatient(series: Series, { x, y }: Point, from: Vector = [0, 0, 0]): Vector {
  return plus(plus(from, affineColumn(series, 0), x), affineColumn(series, 1), y);
}

export function voxelToPatient(series: Series, voxel: Voxel): Vector {
  return inPatient(series, voxel, sliceOrigin(series, voxel.slice));
}

/** Signed millimetres from a slice's plane to a position. */
export function heightAbove(series: Series, slice: number, position: Vector): number {
  return dot(plus(position, sliceOrigin(series, slice), -1), normalOf(series));
}

/** The position projected onto the nearest slice, by the slices' true positions. */
export function nearestVoxel(series: Series, position: Vector): Voxel {
  const normal = normalOf(series);
  const level = dot(position, normal);
  const distance = (slice: number) => Math.abs(level - dot(sliceOrigin(series, slice), normal));
  let slice = 0;
  while (slice + 1 < sliceCount(series) && distance(slice + 1) <= distance(slice)) slice++;
  const offset = plus(position, sliceOrigin(series, slice), -1);
  const [a, b] = [affineColumn(series, 0), affineColumn(series, 1)];
  // A NIfTI affine may be sheared, so the two axes are solved together.
  const [aa, ab, bb, alongA, alongB] = [dot(a, a), dot(a, b), dot(b, b), dot(offset, a), dot(offset, b)];
  const area = aa * bb - ab * ab;
  return { x: (alongA * bb - alongB * ab) / area, y: (alongB * aa - alongA * ab) / area, slice };
}

export function shareSpace(a: Series, b: Series): boolean {
  return a.in_patient && b.in_patient && a.frame_of_reference === b.frame_of_reference;
}

/** Whether scrolling through one is scrolling through the other: their planes are within 30 degrees. */
export function nearlyParallel(a: Series, b: Series): boolean {
  return Math.abs(dot(normalOf(a), normalOf(b))) > Math.cos(Math.PI / 6);
}

const PLANES = [
  { name: "Sagittal", right: [0, 1, 0], down: [0, 0, -1] },
  { name: "Coronal", right: [1, 0, 0], down: [0, 0, -1] },
  { name: "Axial", right: [1, 0, 0], down: [0, 1, 0] },
] satisfies { name: string; right: Vector; down: Vector }[];

function mainAxis(vector: Vector): number {
  const lengths = vector.map(Math.abs);
  return lengths.indexOf(Math.max(...lengths));
}

export function planeOf(series: Series) {
  return PLANES[mainAxis(normalOf(series))];
}

/** Millimetres from the origin to a slice, growing to the left, back or head whichever way the series is stored. */
export function levelOf(series: Series, slice: number): number {
  const normal = normalOf(series);
  return dot(sliceOrigin(series, slice), normal) * Math.sign(normal[mainAxis(normal)]);
}

function patientDirection(series: Series, onScreen: Point, orientation: Orientation): Vector {
  return unit(inPatient(series, unoriented(onScreen, orientation)));
}

/** The orientation that shows a series as radiologists expect it, however its file stores the pixels. */
export function conventionalOrientation(series: Series): Orientation {
  const choices = [0, 1].flatMap((quarterTurns) =>
    [false, true].flatMap((flipX) => [false, true].map((flipY) => ({ flipX, flipY, quarterTurns }))),
  );
  if (!series.in_patient) return choices[0];
  const { right, down } = planeOf(series);
  const fit = (choice: Orientation) =>
    dot(patientDirection(series, { x: 1, y: 0 }, choice), right) +
    dot(patientDirection(series, { x: 0, y: 1 }, choice), down);
  return choices.reduce((best, choice) => (fit(choice) > fit(best) ? choice : best));
}

/** The patient's side that a screen direction points to: "L", or "PH" where the plane is oblique. */
export function orientationLetters(series: Series, onScreen: Point, orientation: Orientation): string {
  return patientDirection(series, onScreen, orientation)
    .map((value, axis) => ({ weight: Math.abs(value), letter: (value > 0 ? "LPH" : "RAF")[axis] }))
    .filter(({ weight }) => weight > 0.2)
    .sort((a, b) => b.weight - a.weight)
    .map(({ letter }) => letter)
    .join("");
}
