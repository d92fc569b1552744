import { now } from "../capture/clock";
import type { Recorder, Sink } from "../capture/recorders";
import type { GazePlugin, GazeSource } from "./source";

const RATE = 60;
/** A page that ran no timer for longer than this was asleep. */
const LONGEST_STALL_SECONDS = 10;

/** In CSS pixels at `ratio`; NaN outside the page. */
interface Move {
  time: number;
  x: number;
  y: number;
  ratio: number;
}

/** Samples are made from the events' own times, so a stalled page does not shift them. */
class Pointer implements GazeSource {
  readonly device = "pointer";
  private moves: Move[] = [{ time: 0, x: NaN, y: NaN, ratio: devicePixelRatio }];
  private recording = false;
  private readonly listening = new AbortController();

  constructor() {
    const options = { capture: true, passive: true, signal: this.listening.signal };
    addEventListener("pointermove", (event) => this.moved(event), options);
    // A page that opens under a resting pointer gets only this.
    addEventListener("pointerover", (event) => Number.isNaN(this.latest.x) && this.moved(event), options);
    addEventListener("pointerout", (event) => this.leftElement(event), options);
    addEventListener("resize", () => this.zoomed(), options);
  }

  get lastSeen(): number {
    return Number.isNaN(this.latest.x) ? this.latest.time : now();
  }

  record(sink: Sink): Recorder {
    const stream = sink.open("pointer");
    let next = now();
    this.recording = true;
    const cut = async (until: number) => {
      const rows: number[] = [];
      let index = 0;
      for (next = Math.max(next, until - LONGEST_STALL_SECONDS); next < until; next += 1 / RATE) {
        while (this.moves[index + 1]?.time <= next) index++;
        rows.push(sink.clock.toServer(next), this.moves[index].x, this.moves[index].y);
      }
      this.moves = this.moves.slice(index);
      if (rows.length) await stream.write(Float64Array.from(rows));
    };
    const end = (until: number) => {
      this.recording = false;
      return cut(until);
    };
    return { cut, end };
  }

  close() {
    this.listening.abort();
  }

  private get latest(): Move {
    return this.moves[this.moves.length - 1];
  }

  private add(time: number, x: number, y: number) {
    const move = { time, x, y, ratio: devicePixelRatio };
    if (this.recording) this.moves.push(move);
    else this.moves = [move];
  }

  private moved(event: PointerEvent) {
    const coalesced = event.getCoalescedEvents?.() ?? [];
    for (const { timeStamp, clientX, clientY } of coalesced.length ? coalesced : [event]) {
      // A drag goes on reporting beyond the window.
      const inside = clientX >= 0 && clientX < innerWidth && clientY >= 0 && clientY < innerHeight;
      this.add(timeStamp / 1000, inside ? clientX : NaN, inside ? clientY : NaN);
    }
  }

  private leftElement({ relatedTarget, timeStamp }: PointerEvent) {
    if (!relatedTarget) this.add(timeStamp / 1000, NaN, NaN);
  }

  /** The browser's zoom moves the page under a resting pointer. */
  private zoomed() {
    const { x, y, ratio } = this.latest;
    if (ratio !== devicePixelRatio) this.add(now(), (x * ratio) / devicePixelRatio, (y * ratio) / devicePixelRatio);
  }
}

export default {
  name: "pointer",
  title: "Pointer",
  description: "No hardware. Point at what you describe.",
  order: 0,
  lostWarning: "The pointer is outside the window",
  open: () => new Pointer(),
} satisfies GazePlugin;
