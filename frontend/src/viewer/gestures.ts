// The mouse in a viewport.

import { type PointerEvent, type RefObject, useEffect, useRef } from "react";
import { isOnImage, type Point, screenToImage } from "./placement";
import { cornerOf, type Shown } from "./useDrawing";
import { atSlice, panned, type ViewChange, windowed, zoomed } from "./view";

/** What dragging with the left button does. With `point`, it is left to `onImageDrag`. */
export type Tool = "window" | "pan" | "zoom" | "scroll" | "point";

export interface GestureHandlers {
  /** Left out, the viewport ignores the wheel and drags. */
  onChange?: (change: ViewChange) => void;
  tool?: Tool;
  /** A left click on the image, in image coordinates. */
  onImageClick?: (point: Point, shown: Shown) => void;
  /** A left press or drag with the `point` tool, in image coordinates. */
  onImageDrag?: (point: Point, shown: Shown) => void;
}

const CLICK_SLACK_PX = 4;
const SCROLL_PX_PER_SLICE = 6;
/** A wheel's notch is at least this; a touchpad sends many smaller steps. */
const WHEEL_PX_PER_SLICE = 40;

export function viewportPoint(event: { clientX: number; clientY: number }, viewport: HTMLElement): Point {
  const { left, top } = cornerOf(viewport);
  return { x: event.clientX - left, y: event.clientY - top };
}

function toolFor(event: PointerEvent, chosen: Tool): Tool {
  if (event.button === 1 || event.shiftKey) return "pan";
  return event.button === 2 || event.ctrlKey || event.metaKey ? "zoom" : chosen;
}

export function useGestures(ref: RefObject<HTMLElement | null>, shown: Shown | undefined, handlers: GestureHandlers) {
  const drag = useRef<{ tool: Tool; start: Point; last: Point; moved: boolean }>(undefined);
  const latest = useRef({ shown, ...handlers });
  latest.current = { shown, ...handlers };

  // React's wheel listener is passive, and could not stop Ctrl+wheel from zooming the page.
  useEffect(() => {
    const element = ref.current as HTMLElement;
    let travel = 0;
    function onWheel(event: WheelEvent) {
      const { shown, onChange } = latest.current;
      if (!shown || !onChange) return;
      event.preventDefault();
      const distance = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_PX_PER_SLICE);
      if (event.ctrlKey || event.metaKey) {
        const factor = Math.exp(-Math.sign(distance) * Math.min(Math.abs(distance), 20) * 0.01);
        return onChange((view) => zoomed(view, factor, shown.size, viewportPoint(event, element)));
      }
      travel = Math.sign(travel) === Math.sign(distance) ? travel + distance : distance;
      if (Math.abs(travel) < WHEEL_PX_PER_SLICE) return;
      const step = Math.sign(travel);
      travel = 0;
      onChange((view) => atSlice(view, view.slice + step));
    }
    element.addEventListener("wheel", onWheel, { passive: false });
    return () => element.removeEventListener("wheel", onWheel);
  }, [ref]);

  function onImage(at: Point, handler: GestureHandlers["onImageClick"]) {
    const point = shown && screenToImage(at, shown.placement, shown);
    if (point && isOnImage(point, shown)) handler?.(point, shown);
  }

  function onPointerDown(event: PointerEvent<HTMLElement>) {
    const start = viewportPoint(event, event.currentTarget);
    drag.current = { tool: toolFor(event, handlers.tool ?? "window"), start, last: start, moved: false };
    event.currentTarget.setPointerCapture(event.pointerId);
    if (drag.current.tool === "point") onImage(start, handlers.onImageDrag);
  }

  function onPointerMove(event: PointerEvent<HTMLElement>) {
    if (!drag.current || !shown) return;
    const { tool, start, last } = drag.current;
    const at = viewportPoint(event, event.currentTarget);
    drag.current.moved ||= Math.hypot(at.x - start.x, at.y - start.y) > CLICK_SLACK_PX;
    if (!drag.current.moved) return;
    drag.current.last = at;
    if (tool === "point") return onImage(at, handlers.onImageDrag);
    const shift = { x: at.x - last.x, y: at.y - last.y };
    const slicesTo = ({ y }: Point) => Math.round((y - start.y) / SCROLL_PX_PER_SLICE);
    const changes: Record<typeof tool, ViewChange> = {
      window: (view) => windowed(view, shift),
      pan: (view) => panned(view, shift, shown.size),
      zoom: (view) => zoomed(view, Math.exp(-shift.y / 200), shown.size, start),
      scroll: (view) => atSlice(view, view.slice + slicesTo(at) - slicesTo(last)),
    };
    handlers.onChange?.(changes[tool]);
  }

  function onPointerUp(event: PointerEvent<HTMLElement>) {
    if (drag.current && !drag.current.moved && event.button === 0) onImage(drag.current.start, handlers.onImageClick);
    drag.current = undefined;
  }

  function onPointerCancel() {
    drag.current = undefined;
  }

  return { onPointerDown, onPointerMove, onPointerUp, onPointerCancel };
}
