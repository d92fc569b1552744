import { useLayoutEffect, useRef } from "react";
import type { Drawn } from "../../viewer/useDrawing";
import type { Item } from "../queue/item";

/** Keeps a quick key from deciding on a label that has not been on the screen, or that is still being drawn. */
export function useSight(item: Item | undefined) {
  const onScreen = useRef<Drawn | null>(null);
  const seenId = useRef<string>(undefined);
  function notice() {
    const drawn = onScreen.current;
    if (item && drawn?.series.id === item.series && (drawn.slice === item.slice || item.revision === 0)) {
      seenId.current = item.id;
    }
  }
  useLayoutEffect(notice);
  return {
    onDrawn(_viewport: number, drawn: Drawn | null) {
      onScreen.current = drawn;
      notice();
    },
    allowsDecision: () => seenId.current === item?.id && !document.querySelector("figure:active"),
  };
}

export type Sight = ReturnType<typeof useSight>;
