import { useEffectEvent, useLayoutEffect, useRef } from "react";
import type { Point } from "../../viewer/placement";
import { now } from "../capture/clock";
import type { Showing } from "../capture/station";
import classes from "../room.module.css";

interface Props {
  /** In fractions of the page. Give each target its own key. */
  at: Point;
  /** In CSS pixels. */
  onShown?: (point: Point) => void;
  onGone: (showing: Showing) => void;
}

/** A ring that closes on a dot, to draw the eyes to one point. */
export function Target({ at, onShown, onGone }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  const shown = useEffectEvent((point: Point) => onShown?.(point));
  const gone = useEffectEvent(onGone);
  useLayoutEffect(() => {
    const { left, top, width, height } = (ref.current as HTMLElement).getBoundingClientRect();
    const [point, start] = [{ x: left + width / 2, y: top + height / 2 }, now()];
    shown(point);
    return () => gone({ ...point, start, end: now() });
  }, []);
  const place = { left: `${at.x * 100}%`, top: `${at.y * 100}%` };
  return <div ref={ref} className={classes.target} style={place} data-testid="target" />;
}
