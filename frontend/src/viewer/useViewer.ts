// The state of one, two or four viewports that belong together.

import { useMemo, useState } from "react";
import { nearestVoxel, shareSpace, type Vector } from "./geometry";
import type { Tool } from "./gestures";
import { aligned, follows, hasMoved } from "./linking";
import type { Series } from "./series";
import { type View, type ViewChange, viewOf } from "./view";

export type Layout = 1 | 2 | 4;

interface State {
  /** By viewport. Those beyond the layout are kept, to come back as they were. */
  views: (View | undefined)[];
  layout: Layout;
  active: number;
  linked: boolean;
  tool: Tool;
  /** The active viewport has the whole grid for now. */
  enlarged: boolean;
  /** The patient position last picked with the crosshair, and the series it was picked on. */
  crosshair?: { series: Series; position: Vector };
}

function following(state: State, leader: View | undefined): State {
  if (!state.linked || !leader) return state;
  return { ...state, views: state.views.map((view) => (view && view !== leader ? aligned(view, leader) : view)) };
}

function withView(state: State, index: number, view: View): State {
  const views = [...state.views];
  views[index] = view;
  return { ...state, views };
}

function joining(state: State, view: View): View {
  const leader = state.views.slice(0, state.layout).find((other) => other && follows(view, other));
  if (!state.linked || !leader) return view;
  const linked = aligned(view, leader);
  // Alone on the screen, it has no neighbour to match, and a whole image is replaced by a whole image.
  return state.layout === 1 && leader.field === null ? { ...view, slice: linked.slice } : linked;
}

function actions(update: (change: (state: State) => State) => void) {
  return {
    /** Replaces everything with these series, one to a viewport, in the smallest layout that holds them. */
    open(series: Series[]) {
      const views = series.slice(0, 4).map((one) => viewOf(one));
      const layout = views.length > 2 ? 4 : views.length === 2 ? 2 : 1;
      const fresh = { views, layout, active: 0, enlarged: false, crosshair: undefined } as const;
      update((state) => following({ ...state, ...fresh }, views[0]));
    },
    /** Shows a series in a viewport (by default the active one), at the linked position unless `changes` say where. */
    show(series: Series, changes?: Partial<View>, index?: number) {
      update((state) => {
        const view = changes ? viewOf(series, changes) : joining(state, viewOf(series));
        return following(withView(state, index ?? state.active, view), changes && view);
      });
    },
    /** Changes a viewport (by default the active one). Linked viewports follow. */
    change(change: ViewChange, index?: number) {
      update((state) => {
        const before = state.views[index ?? state.active];
        const after = before && change(before);
        if (!after || after === before) return state;
        return following(withView(state, index ?? state.active, after), hasMoved(before, after) ? after : undefined);
      });
    },
    /** Viewports that are still empty take the first of `candidates` that are not on show. */
    setLayout(layout: Layout, candidates: Series[] = []) {
      update((state) => {
        const views = [...state.views];
        if (state.active >= layout) [views[0], views[state.active]] = [views[state.active], views[0]];
        const spare = candidates.filter(({ id }) => !views.some((view) => view?.series.id === id));
        for (let index = 0; index < layout && spare.length; index++) {
          views[index] ??= joining({ ...state, views, layout }, viewOf(spare.shift() as Series));
        }
        return { ...state, views, layout, active: state.active < layout ? state.active : 0, enlarged: false };
      });
    },
    /** Brings every viewport of the same patient space, in any plane, to the slice through a position. */
    locate(series: Series, position: Vector) {
      const through = (view?: View) =>
        view && shareSpace(view.series, series) ? { ...view, slice: nearestVoxel(view.series, position).slice } : view;
      update((state) => ({ ...state, views: state.views.map(through), crosshair: { series, position } }));
    },
    activate: (active: number) => update((state) => (state.active === active ? state : { ...state, active })),
    setTool: (tool: Tool) => update((state) => ({ ...state, tool, crosshair: undefined })),
    setLinked: (linked: boolean) => update((state) => following({ ...state, linked }, state.views[state.active])),
    toggleEnlarged: () => update((state) => ({ ...state, enlarged: state.layout > 1 && !state.enlarged })),
  };
}

/** The actions keep their identity between renders, so effects can depend on them. */
export function useViewer(tool: Tool = "window") {
  const [state, update] = useState<State>({ views: [], layout: 1, active: 0, linked: true, tool, enlarged: false });
  const stable = useMemo(() => actions(update), []);
  return { ...state, ...stable, view: state.views[state.active] };
}

export type Viewer = ReturnType<typeof useViewer>;
