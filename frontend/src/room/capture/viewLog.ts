// What a window shows, and since when.

import type { Point, Rect } from "../../viewer/placement";
import type { Drawn } from "../../viewer/useDrawing";
import { now } from "./clock";
import type { PagePosition } from "./monitor";
import type { Recorder, Sink } from "./recorders";

const MOVE_CHECK_MS = 50;
/** Viewports drawn within this time of one another reach the screen in the same frame. */
const SAME_FRAME_SECONDS = 0.002;
const LONGEST_CHUNK_SECONDS = 10;

function corners({ left, top, width, height }: Rect): number[] {
  return [left, top, width, height].map((value) => Math.round(value * 1000) / 1000);
}

function onWire({ series, slice, rect, clip, flipX, flipY, quarterTurns, window }: Drawn) {
  return {
    series: series.id,
    slice,
    rect: corners(rect),
    clip: corners(clip),
    flip_x: flipX,
    flip_y: flipY,
    quarter_turns: quarterTurns,
    window: [window.center, window.width],
  };
}

interface Scene {
  page: PagePosition;
  target: [number, number] | null;
  viewports: ReturnType<typeof onWire>[];
}

type State = Scene & { time: number };

export class ViewLog {
  private readonly drawn = new Map<number, Drawn>();
  private target: Point | null = null;
  private changed?: (time: number) => void;

  constructor(
    private readonly page: () => PagePosition,
    /** False while gaze on this window cannot be told, so that none is taken for gaze on its images. */
    private readonly isInSight: () => boolean,
  ) {}

  /** With null when the viewport leaves the screen. */
  draw = (viewport: number, drawn: Drawn | null) => {
    if (drawn) this.drawn.set(viewport, drawn);
    else this.drawn.delete(viewport);
    this.changed?.(drawn ? drawn.time / 1000 : now());
  };

  /** A drift check's target, in CSS pixels. */
  aim = (target: Point | null) => {
    this.target = target;
    this.changed?.(now());
  };

  record(sink: Sink): Recorder {
    const stream = sink.open("views");
    let pending: State[] = [];
    let latest = "";

    const add = (time: number, scene: Scene) => {
      const before = pending.at(-1);
      if (before && time - pending[0].time > LONGEST_CHUNK_SECONDS) write();
      else if (before && time - before.time < SAME_FRAME_SECONDS) pending.pop();
      pending.push({ time, ...scene });
      latest = JSON.stringify(scene);
    };
    const write = () => {
      const states = pending.map((state) => ({ ...state, time: sink.clock.toServer(state.time) }));
      pending = [];
      return stream.write(JSON.stringify(states));
    };
    const addIfChanged = (time = now()) => {
      const scene = this.scene();
      if (JSON.stringify(scene) !== latest) add(time, scene);
    };

    this.changed = addIfChanged;
    addIfChanged();
    // No event tells a page that its window has moved.
    const watcher = setInterval(() => addIfChanged(), MOVE_CHECK_MS);
    return {
      cut: () => {
        add(now(), this.scene());
        return write();
      },
      end: () => {
        clearInterval(watcher);
        this.changed = undefined;
        add(now(), { page: this.page(), target: null, viewports: [] });
        return write();
      },
    };
  }

  private scene(): Scene {
    const page = this.page();
    // Gaze on a dialog, such as the list of keys, is not gaze on the image behind it.
    const covered = document.hidden || document.querySelector("[aria-modal=true]") !== null;
    if (covered || !this.isInSight()) return { page, target: null, viewports: [] };
    // After a zoom, a viewport's last drawing is in the CSS pixels of before.
    const current = [...this.drawn].filter(([, { pixelRatio }]) => pixelRatio === page.ratio);
    const viewports = current.sort(([a], [b]) => a - b).map(([, drawn]) => onWire(drawn));
    return { page, target: this.target && [this.target.x, this.target.y], viewports };
  }
}
