import type { PointerEvent } from "react";
import { useLoadedShare } from "./frames";
import { sliceCount } from "./geometry";
import { atSlice, type View, type ViewChange } from "./view";
import classes from "./viewer.module.css";

interface Props {
  view: View;
  onChange?: (change: ViewChange) => void;
  marked?: number[];
}

/** The position in the stack, which can be dragged, and how much of the stack has loaded. */
export function SliceBar({ view, onChange, marked = [] }: Props) {
  const count = sliceCount(view.series);
  const loaded = useLoadedShare(view.series);
  const level = (slice: number) => `${(100 * slice) / (count - 1)}%`;

  function seek(event: PointerEvent<HTMLElement>) {
    const { top, height } = event.currentTarget.getBoundingClientRect();
    onChange?.((view) => atSlice(view, ((event.clientY - top) / height) * (count - 1)));
  }

  return (
    <>
      <div
        className={classes.sliceBar}
        data-loaded={loaded === 1}
        onPointerDown={(event) => {
          event.stopPropagation();
          event.currentTarget.setPointerCapture(event.pointerId);
          seek(event);
        }}
        onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && seek(event)}
      >
        {[...new Set(marked)].map((slice) => (
          <div key={slice} className={classes.sliceMark} style={{ top: level(slice), height: level(1.1) }} />
        ))}
        <div className={classes.sliceThumb} style={{ top: level(view.slice) }} />
      </div>
      {loaded < 1 && <div className={classes.loaded} style={{ width: `${100 * loaded}%` }} />}
    </>
  );
}
