// Keeps a canvas showing a view, and reports what really reached it.

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useFrame } from "./frames";
import { gridOf } from "./geometry";
import type { Placement, Rect, Size } from "./placement";
import type { Renderer, Scene } from "./renderer";
import type { Series } from "./series";
import { placementOf, type View, type Window } from "./view";

/** What is on the canvas. Its `placement` is in CSS pixels from the viewport's corner. */
export interface Shown extends Scene {
  view: View;
}

/** What was drawn and where, in CSS pixels from the corner of the browser's content area (as `clientX`). */
export interface Drawn extends Placement {
  /** `performance.now()` when it was drawn. */
  time: number;
  series: Series;
  slice: number;
  /** The viewport: the part of `rect` that can be seen. */
  clip: Rect;
  window: Window;
  invert: boolean;
  pixelRatio: number;
}

const MOVE_CHECK_MS = 100;

let rendererModule: Promise<typeof import("./renderer")> | undefined;

/** Starts loading Cornerstone, for pages that are about to show an image. */
export function loadRenderer() {
  rendererModule ??= import("./renderer");
  return rendererModule;
}

/** The browser paints a canvas on whole device pixels, wherever the layout puts it. */
export function cornerOf(element: HTMLElement) {
  const { left, top } = element.getBoundingClientRect();
  const snapped = (value: number) => Math.round(value * devicePixelRatio) / devicePixelRatio;
  return { left: snapped(left), top: snapped(top) };
}

function stamp({ view, placement, size }: Shown, element: HTMLElement): Drawn {
  const { left, top } = cornerOf(element);
  const { series, slice, window, invert } = view;
  const rect = { ...placement.rect, left: left + placement.rect.left, top: top + placement.rect.top };
  const clip = { left, top, width: size.width, height: size.height };
  return {
    ...placement,
    time: performance.now(),
    series,
    slice,
    rect,
    clip,
    window,
    invert,
    pixelRatio: devicePixelRatio,
  };
}

export function useDrawing(view: View, onDrawn?: (drawn: Drawn | null) => void) {
  const canvasRef = useRef<HTMLDivElement>(null);
  const [renderer, setRenderer] = useState<Renderer<Shown>>();
  const [failure, setFailure] = useState<Error>();
  const [size, setSize] = useState<Size & { pixelRatio: number }>();
  const [shown, setShown] = useState<Shown>();
  // The first image is not made to share the processor with the rest of its series.
  const { pixels, error } = useFrame(view.series, view.slice, shown !== undefined);
  const report = useRef(onDrawn);
  report.current = onDrawn;
  const last = useRef<{ scene: Shown; drawn: Drawn }>(undefined);

  useLayoutEffect(() => {
    const element = canvasRef.current as HTMLDivElement;
    let created: Renderer<Shown> | undefined;
    let mounted = true;

    function announce(scene: Shown) {
      last.current = { scene, drawn: stamp(scene, element) };
      report.current?.(last.current.drawn);
    }

    // Scrolling, a banner above or a move to another monitor shifts the image with no resize and no new drawing.
    function measure() {
      const now = { width: element.clientWidth, height: element.clientHeight, pixelRatio: devicePixelRatio };
      setSize((before) => (JSON.stringify(before) === JSON.stringify(now) ? before : now));
      const { left, top } = cornerOf(element);
      const { scene, drawn } = last.current ?? {};
      if (scene && (left !== drawn?.clip.left || top !== drawn.clip.top)) announce(scene);
    }

    function rendered(scene: Shown) {
      announce(scene);
      flushSync(() => setShown(scene));
    }

    loadRenderer()
      .then(({ Renderer }) => {
        if (mounted) created = new Renderer(element, rendered);
        setRenderer(created);
      })
      .catch((cause) => setFailure(new Error("The viewer could not start. Reload the page.", { cause })));
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    const timer = setInterval(measure, MOVE_CHECK_MS);
    return () => {
      mounted = false;
      observer.disconnect();
      clearInterval(timer);
      created?.destroy();
      report.current?.(null);
    };
  }, []);

  const scene = useMemo((): Shown | undefined => {
    if (!pixels || !size?.width || !size.height) return undefined;
    const { series, window } = view;
    const look = { window, color: series.channels === 3, invert: view.invert !== series.inverted };
    return { view, pixels, size, placement: placementOf(view, size), ...gridOf(series), ...look };
  }, [view, pixels, size]);

  useLayoutEffect(() => {
    if (scene) renderer?.draw(scene);
  }, [renderer, scene]);

  // While another series loads, the one before must not pass for it.
  const blank = !pixels && shown?.view.series.id !== view.series.id;
  useLayoutEffect(() => {
    if (!blank || !last.current) return;
    last.current = undefined;
    report.current?.(null);
  }, [blank]);

  // Whoever starts listening later, such as a recording that begins, learns what is already there.
  const listening = onDrawn !== undefined;
  useEffect(() => {
    if (listening && last.current) report.current?.({ ...last.current.drawn, time: performance.now() });
  }, [listening]);

  return { canvasRef, shown: blank ? undefined : shown, waiting: !pixels || !shown, error: failure ?? error };
}
