import { Loader } from "@mantine/core";
import { type ReactNode, useRef } from "react";
import { Captions } from "./Captions";
import { sliceCount } from "./geometry";
import { type GestureHandlers, useGestures } from "./gestures";
import { SliceBar } from "./SliceBar";
import { type Drawn, type Shown, useDrawing } from "./useDrawing";
import type { View } from "./view";
import classes from "./viewer.module.css";

export interface ViewportProps extends GestureHandlers {
  view: View;
  /** Called whenever the picture on the screen has changed or moved, and with null when it has gone. */
  onDrawn?: (drawn: Drawn | null) => void;
  /** Marks over the image; see overlay.tsx. It gets what is on the canvas, so marks never run ahead of it. */
  overlay?: (shown: Shown) => ReactNode;
  /** Slices to flag on the scroll bar. */
  markedSlices?: number[];
  /** Whether to show text in the corners and the orientation letters. */
  captions?: boolean;
}

/** One series on a canvas. It fills its parent, which needs a height. */
export function Viewport({ view, onDrawn, overlay, markedSlices, captions = true, ...handlers }: ViewportProps) {
  const ref = useRef<HTMLElement>(null);
  const { canvasRef, shown, waiting, error } = useDrawing(view, onDrawn);
  const gestures = useGestures(ref, shown, handlers);
  const rect = shown?.placement.rect;
  return (
    <figure
      ref={ref}
      className={classes.viewport}
      aria-busy={waiting}
      data-tool={handlers.onChange && handlers.tool}
      data-series={shown?.view.series.id}
      data-slice={shown?.view.slice}
      data-rect={rect && [rect.left, rect.top, rect.width, rect.height].join()}
      onContextMenu={(event) => event.preventDefault()}
      {...gestures}
    >
      <div ref={canvasRef} className={classes.canvas} data-blank={!shown || undefined} />
      {shown && overlay && <div className={classes.layer}>{overlay(shown)}</div>}
      {shown && captions && <Captions shown={shown} viewportRef={ref} />}
      {sliceCount(view.series) > 1 && <SliceBar view={view} onChange={handlers.onChange} marked={markedSlices} />}
      {error ? (
        <div className={classes.notice} role="alert">
          This image could not be loaded. {error.message}
        </div>
      ) : (
        waiting && <Loader className={classes.waiting} size="sm" color="dark.2" />
      )}
    </figure>
  );
}
