import { type PointerEvent, useState } from "react";
import { viewportPoint } from "../../viewer/gestures";
import { ImageLayer } from "../../viewer/overlay";
import { type Point, screenToImage } from "../../viewer/placement";
import type { Shown } from "../../viewer/useDrawing";
import type { Change } from "../queue/item";
import classes from "../review.module.css";
import { type Box, boxAround, dab, joinedBoxes, type Run, united, without } from "./runs";
import { Shape } from "./Shape";

export interface Pen {
  tool: "point" | "box" | "brush" | "eraser";
  radiusMm: number;
  ball: boolean;
}

interface Props {
  shown: Shown;
  pen: Pen;
  color: string;
  box: Box | null;
  runs: Run[];
  onDrawn: (change: Change) => void;
}

/** The label's shape, with a sheet over the viewport that takes left drags while a box or a mask is drawn. */
export function Drawing({ shown, pen, color, box, runs, onDrawn }: Props) {
  const { series, slice } = shown.view;
  const [pointer, setPointer] = useState<Point>();
  const [stroke, setStroke] = useState<{ start: Point; touched: Run[] }>();
  const touch = (at: Point) => dab(series, at, slice, pen.radiusMm, pen.ball);

  function pixelUnder(event: PointerEvent<HTMLElement>): Point {
    const at = viewportPoint(event, event.currentTarget.closest("figure") as HTMLElement);
    const { x, y } = screenToImage(at, shown.placement, shown);
    const within = (value: number, size: number) => Math.min(Math.max(Math.round(value), 0), size - 1);
    return pen.tool === "box" ? { x: within(x, shown.columns), y: within(y, shown.rows) } : { x, y };
  }

  function result(): Pick<Change, "box" | "runs"> | undefined {
    if (!stroke || !pointer) return undefined;
    if (pen.tool === "brush") return { runs: united([...runs, ...stroke.touched]) };
    if (pen.tool === "eraser") return runs.length ? { runs: without(runs, stroke.touched) } : undefined;
    if (stroke.start.x === pointer.x && stroke.start.y === pointer.y) return undefined;
    const drawn = boxAround([stroke.start, pointer].map(({ x, y }) => [slice, y, x, 1]));
    if (!box) return { box: drawn };
    const { slice_min, slice_max } = box;
    // On one of its slices the box is drawn anew; on another it grows to reach there.
    return {
      box: slice_min <= slice && slice <= slice_max ? { ...drawn, slice_min, slice_max } : joinedBoxes(box, drawn),
    };
  }

  function press(event: PointerEvent<HTMLElement>) {
    if (event.button !== 0 || event.shiftKey || event.ctrlKey || event.metaKey) return;
    event.stopPropagation();
    event.currentTarget.setPointerCapture(event.pointerId);
    const start = pixelUnder(event);
    setPointer(start);
    setStroke({ start, touched: touch(start) });
  }

  function move(event: PointerEvent<HTMLElement>) {
    const to = pixelUnder(event);
    if (stroke && pointer && pen.tool !== "box") {
      const [across, down] = [to.x - pointer.x, to.y - pointer.y];
      const steps = Math.ceil(Math.hypot(across, down));
      const line = Array.from({ length: steps }, (_, step) =>
        touch({ x: to.x - (across * step) / steps, y: to.y - (down * step) / steps }),
      );
      setStroke({ ...stroke, touched: united([...stroke.touched, ...line.flat()]) });
    }
    setPointer(to);
  }

  function release() {
    const drawn = result();
    if (drawn) onDrawn(drawn);
    setStroke(undefined);
  }

  const [, rowMm, columnMm] = series.spacing;
  return (
    <>
      <Shape shown={shown} color={color} {...(result() ?? { box, runs })} />
      {pointer && (pen.tool === "brush" || pen.tool === "eraser") && (
        <ImageLayer shown={shown}>
          <ellipse
            cx={pointer.x}
            cy={pointer.y}
            rx={pen.radiusMm / columnMm}
            ry={pen.radiusMm / rowMm}
            fill="none"
            stroke="white"
          />
        </ImageLayer>
      )}
      {pen.tool !== "point" && (
        <div
          className={classes.sheet}
          onPointerDown={press}
          onPointerMove={move}
          onPointerUp={release}
          onPointerCancel={() => setStroke(undefined)}
          onPointerLeave={() => stroke || setPointer(undefined)}
        />
      )}
    </>
  );
}
