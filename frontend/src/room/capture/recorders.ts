// Each recorder turns one thing that happens in a window into a stream of chunks.

import type { ServerClock } from "./clock";
import { type Microphone, SAMPLE_RATE } from "./microphone";
import type { Stream, StreamHeader } from "./stream";

export interface Recorder {
  /** Writes what happened before `until`, on the page's clock. */
  cut(until: number): Promise<unknown>;
  /** Writes all that is left. It must start writing before it returns, as the page may be closing. */
  end(until: number): Promise<unknown>;
}

/** What a recorder writes to. */
export interface Sink {
  clock: ServerClock;
  open(kind: StreamHeader["kind"]): Stream;
}

/** Sound, in chunks of a second, each timed by the block that reached the page the soonest. */
export class SoundRecorder implements Recorder {
  private stream?: Stream;
  private blocks: Int16Array[] = [];
  private frames = 0;
  private start = Infinity;
  private readonly stopListening: () => void;

  constructor(
    microphone: Microphone,
    private readonly sink: Sink,
  ) {
    this.stopListening = microphone.onSound((block, arrival) => (block ? this.add(block, arrival) : this.breakOff()));
  }

  /** Sound is cut by its length: after a stall, a timer would cut a chunk that holds only late blocks. */
  async cut() {}

  end() {
    this.stopListening();
    return this.breakOff();
  }

  private add(block: Int16Array, arrival: number) {
    this.blocks.push(block);
    this.frames += block.length;
    this.start = Math.min(this.start, arrival - this.frames / SAMPLE_RATE);
    if (this.frames >= SAMPLE_RATE) this.write();
  }

  private breakOff() {
    const written = this.write();
    this.stream = undefined;
    return written;
  }

  private async write() {
    if (!this.frames) return;
    const sound = new Int16Array(this.frames);
    for (const [index, block] of this.blocks.entries()) sound.set(block, index * block.length);
    const time = this.sink.clock.toServer(this.start);
    [this.blocks, this.frames, this.start] = [[], 0, Infinity];
    this.stream ??= this.sink.open("audio");
    await this.stream.write(sound, time);
  }
}
