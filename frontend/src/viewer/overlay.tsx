// Marks for a viewport's `overlay`.

import { type PointerEvent, type ReactNode, useState } from "react";
import { MARK_COLORS } from "../shell/theme";
import { viewportPoint } from "./gestures";
import { imageMatrix, imageToScreen, isOnImage, type Point, screenToImage } from "./placement";
import type { Shown } from "./useDrawing";
import classes from "./viewer.module.css";

/** Where an image point lies, in CSS pixels from the viewport's corner. */
export function toViewport(shown: Shown, point: Point): Point {
  return imageToScreen(point, shown.placement, shown);
}

/** SVG children in image coordinates. Stroke widths stay in screen pixels. */
export function ImageLayer({ shown, children }: { shown: Shown; children: ReactNode }) {
  return (
    <svg className={classes.imageLayer} aria-hidden>
      <g transform={`matrix(${imageMatrix(shown.placement, shown).join()})`}>{children}</g>
    </svg>
  );
}

interface MarkerProps {
  shown: Shown;
  at: Point;
  color?: string;
  label?: ReactNode;
  /** Dashed and faint: for a point on another slice, or one that is not in question. */
  faint?: boolean;
  /** Makes it draggable. Called once, on release, with the new point. */
  onMove?: (point: Point) => void;
}

/** A ring around an image point that leaves the point itself uncovered. */
export function Marker({ shown, at, color = MARK_COLORS.proposed, label, faint, onMove }: MarkerProps) {
  const [drag, setDrag] = useState<{ grip: Point; point: Point }>();
  const { x, y } = toViewport(shown, drag?.point ?? at);
  const pointerOf = (event: PointerEvent<HTMLElement>) =>
    viewportPoint(event, event.currentTarget.closest("figure") as HTMLElement);
  const dragging = onMove && {
    onPointerDown(event: PointerEvent<HTMLElement>) {
      if (event.button !== 0) return;
      event.stopPropagation();
      event.currentTarget.setPointerCapture(event.pointerId);
      const pointer = pointerOf(event);
      setDrag({ grip: { x: pointer.x - x, y: pointer.y - y }, point: at });
    },
    onPointerMove(event: PointerEvent<HTMLElement>) {
      if (!drag) return;
      const pointer = pointerOf(event);
      const point = screenToImage({ x: pointer.x - drag.grip.x, y: pointer.y - drag.grip.y }, shown.placement, shown);
      if (isOnImage(point, shown)) setDrag({ ...drag, point });
    },
    onPointerUp() {
      if (drag && (drag.point.x !== at.x || drag.point.y !== at.y)) onMove(drag.point);
      setDrag(undefined);
    },
    onPointerCancel: () => setDrag(undefined),
  };
  return (
    <div
      className={classes.marker}
      style={{ left: x, top: y, color }}
      data-testid="marker"
      data-faint={faint || undefined}
      data-movable={onMove && true}
      {...dragging}
    >
      {label && <span>{label}</span>}
    </div>
  );
}
