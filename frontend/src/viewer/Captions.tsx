import { type RefObject, useEffect, useState } from "react";
import { levelOf, orientationLetters, planeOf, sliceCount, voxelToPatient } from "./geometry";
import { viewportPoint } from "./gestures";
import { isOnImage, type Point, screenToImage } from "./placement";
import { seriesDetails, seriesName } from "./series";
import type { Shown } from "./useDrawing";
import { zoomOf } from "./view";
import classes from "./viewer.module.css";

const EDGES = { top: { x: 0, y: -1 }, bottom: { x: 0, y: 1 }, left: { x: -1, y: 0 }, right: { x: 1, y: 0 } };

/** Whole numbers where the size allows, and three significant digits where it does not. */
export function formatValue(value: number): string {
  return String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}

function usePointer(ref: RefObject<HTMLElement | null>): Point | undefined {
  const [pointer, setPointer] = useState<Point>();
  useEffect(() => {
    const element = ref.current as HTMLElement;
    const listening = new AbortController();
    element.addEventListener("pointermove", (event) => setPointer(viewportPoint(event, element)), listening);
    element.addEventListener("pointerleave", () => setPointer(undefined), listening);
    return () => listening.abort();
  }, [ref]);
  return pointer;
}

function ReadOut({ shown, pointer }: { shown: Shown; pointer: Point }) {
  const { series, slice } = shown.view;
  const point = screenToImage(pointer, shown.placement, shown);
  if (!isOnImage(point, shown)) return null;
  const [x, y] = [Math.round(point.x), Math.round(point.y)];
  const index = y * shown.columns + x;
  const value = shown.color
    ? `RGB ${shown.pixels.subarray(3 * index, 3 * index + 3).join(", ")}`
    : `${formatValue(shown.pixels[index])} ${series.unit}`;
  const position = voxelToPatient(series, { x, y, slice }).map((mm) => mm.toFixed(1));
  return (
    <div data-testid="read-out">
      <strong>{value}</strong>
      <div>
        x {x}, y {y}
      </div>
      {series.in_patient && <div>LPS {position.join(", ")} mm</div>}
    </div>
  );
}

/** The text in a viewport's corners and the orientation letters on its edges. */
export function Captions({ shown, viewportRef }: { shown: Shown; viewportRef: RefObject<HTMLElement | null> }) {
  const pointer = usePointer(viewportRef);
  const { view, size } = shown;
  const { series, slice, window } = view;
  return (
    <figcaption className={`${classes.layer} ${classes.captions}`}>
      <div data-corner="top left">
        <strong>{seriesName(series)}</strong>
        <div>{seriesDetails(series)}</div>
      </div>
      {sliceCount(series) > 1 && (
        <div data-corner="top right">
          <strong>
            {slice + 1} / {sliceCount(series)}
          </strong>
          {series.in_patient && (
            <div>
              {planeOf(series).name} {levelOf(series, slice).toFixed(1)} mm
            </div>
          )}
        </div>
      )}
      <div data-corner="bottom left">{pointer && <ReadOut shown={shown} pointer={pointer} />}</div>
      <div data-corner="bottom right">
        <div>{Math.round(zoomOf(view, size) * 100)}%</div>
        <div>
          W {formatValue(window.width)} L {formatValue(window.center)}
        </div>
      </div>
      {series.in_patient &&
        Object.entries(EDGES).map(([edge, direction]) => (
          <div key={edge} data-edge={edge}>
            {orientationLetters(series, direction, view)}
          </div>
        ))}
    </figcaption>
  );
}
