import { now, sleep } from "./clock";
import type { Recorder } from "./recorders";

const CHUNK_MS = 1000;
/** After a stall, a timer can run before the input events that queued up meanwhile. This lets them in. */
const INPUT_DELAY_SECONDS = 0.08;

/** One window's recording from a start to the next stop. */
export class Take {
  private readonly timer = setInterval(() => this.cut(), CHUNK_MS);
  private ended?: Promise<unknown>;

  constructor(private readonly recorders: Recorder[]) {}

  /** Resolves once the last chunks are in the outbox. */
  async stop() {
    const until = now();
    await sleep(INPUT_DELAY_SECONDS);
    await this.stopAtOnce(until);
  }

  /** For a page that is closing. */
  stopAtOnce(until = now()) {
    clearInterval(this.timer);
    this.ended ??= Promise.all(this.recorders.map((recorder) => recorder.end(until)));
    return this.ended;
  }

  private async cut() {
    const until = now();
    await sleep(INPUT_DELAY_SECONDS);
    if (!this.ended) for (const recorder of this.recorders) recorder.cut(until);
  }
}
