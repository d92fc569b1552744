// Empties one person's outbox into the capture socket.

import { sleep } from "./clock";
import { Connection, type Message, type Reader } from "./connection";
import { type ChunkKey, Outbox } from "./outbox";
import { Store } from "./store";

const MOST_IN_FLIGHT = 32;
const SWEEP_MS = 1000;
/** A chunk from another window is left to it for this long. After that, the window has probably closed. */
const ORPHAN_MS = 2000;
const BACKLOG_MS = 5000;

interface State {
  /** Chunks have waited for longer than they should. */
  behind: boolean;
  storageFailing: boolean;
  /** Why the server last refused a chunk for good. */
  refusal?: string;
}

export class Uplink extends Store<State> {
  readonly connection: Connection;
  private readonly outbox: Outbox;
  private readonly ownStreams = new Set<string>();
  private inFlight = new Map<string, ChunkKey>();
  private pumping = Promise.resolve();
  private holders = 0;
  private sweeper?: number;

  constructor(readonly reader: Reader) {
    super({ behind: false, storageFailing: false });
    this.outbox = new Outbox(`${reader.user}/${reader.project}`);
    this.connection = new Connection(reader);
    this.connection.onMessage((message) => this.answered(message));
    this.connection.subscribe(() => {
      this.inFlight = new Map();
      this.pump();
    });
  }

  /** Connects until the returned function is called, and after that until the outbox is empty. */
  hold(): () => void {
    if (this.holders++ === 0) {
      this.connection.open();
      this.sweeper = setInterval(() => this.pump(), SWEEP_MS);
      addEventListener("beforeunload", this.warnOfUnsent);
    }
    return async () => {
      await this.drained();
      if (--this.holders > 0) return;
      this.connection.close();
      clearInterval(this.sweeper);
      removeEventListener("beforeunload", this.warnOfUnsent);
    };
  }

  async post(stream: string, number: number, frame: ArrayBuffer) {
    this.ownStreams.add(stream);
    await this.outbox.add(stream, number, frame);
    this.pump();
  }

  async isEmpty(): Promise<boolean> {
    return (await this.outbox.oldest(1)).length === 0;
  }

  /** Waits until the server can be reached and has answered every chunk, also those of other windows. */
  async drained() {
    while (!(this.connection.isOnline && (await this.isEmpty()))) await sleep(this.connection.isOnline ? 0.02 : 0.25);
  }

  forgetRefusal() {
    this.update({ refusal: undefined });
  }

  private readonly warnOfUnsent = (event: Event) => {
    if (this.state.behind || this.state.storageFailing) event.preventDefault();
  };

  private pump() {
    this.pumping = this.pumping.then(() => this.sendWhatIsDue());
  }

  private async sendWhatIsDue() {
    const keys = await this.outbox.oldest(MOST_IN_FLIGHT);
    const age = ([, created]: ChunkKey) => Math.abs(Date.now() - created);
    this.update({ behind: keys.some((key) => age(key) > BACKLOG_MS), storageFailing: this.outbox.isFailing });
    // A new connection has a new map, so nothing counts as sent that went to an old one.
    const inFlight = this.inFlight;
    for (const key of keys) {
      const [, , stream, number] = key;
      if (!this.connection.isOnline || inFlight.size >= MOST_IN_FLIGHT) return;
      if (inFlight.has(`${stream}/${number}`) || !(this.ownStreams.has(stream) || age(key) > ORPHAN_MS)) continue;
      const frame = await this.outbox.frame(key);
      if (!frame || inFlight !== this.inFlight) continue;
      inFlight.set(`${stream}/${number}`, key);
      this.connection.send(frame);
    }
  }

  private async answered(message: Message) {
    if (message.type !== "ack" && message.type !== "refused") return;
    const [inFlight, address] = [this.inFlight, `${message.stream}/${message.number}`];
    const key = inFlight.get(address);
    if (!key) return;
    if (message.type === "refused") this.update({ refusal: message.reason });
    await this.outbox.remove(key);
    inFlight.delete(address);
    if (this.state.behind && inFlight.size <= MOST_IN_FLIGHT / 2) this.pump();
  }
}

const uplinks = new Map<string, Uplink>();

/** It outlives the page that asked for it, so leaving the room does not strand a chunk. */
export function uplinkOf(reader: Reader): Uplink {
  const key = `${reader.user}/${reader.project}`;
  if (!uplinks.has(key)) uplinks.set(key, new Uplink(reader));
  return uplinks.get(key) as Uplink;
}
