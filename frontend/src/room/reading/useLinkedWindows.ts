import { useEffect, useEffectEvent, useRef } from "react";
import { aligned, follows } from "../../viewer/linking";
import type { Viewer } from "../../viewer/useViewer";
import type { View } from "../../viewer/view";
import type { WindowLink } from "../capture/windows";

/** Extends the linking of viewports to the reader's other windows. */
export function useLinkedWindows(viewer: Viewer, link: WindowLink) {
  // Only a move that the reader made here is passed on, or two windows would chase each other.
  const inUse = useRef(false);

  const follow = useEffectEvent((leader: View) => {
    const index = viewer.views.slice(0, viewer.layout).findIndex((view) => view && follows(view, leader));
    inUse.current = false;
    if (viewer.linked && index >= 0) viewer.change((view) => aligned(view, leader), index);
  });
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    link.listen((message) => message.type === "position" && follow(message.view), signal);
    for (const type of ["wheel", "keydown", "pointerdown"]) {
      addEventListener(type, () => (inUse.current = true), { capture: true, passive: true, signal });
    }
    return () => listening.abort();
  }, [link]);

  const { view, linked } = viewer;
  const tell = useEffectEvent(() => view && linked && inUse.current && link.tell({ type: "position", view }));
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are what make a move.
  useEffect(() => void tell(), [view?.slice, view?.center, view?.field]);
}
