/** Seconds on this page's own steady clock. Everything is stamped with it, and converted when a chunk is cut. */
export function now(): number {
  return performance.now() / 1000;
}

export function sleep(seconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, seconds * 1000));
}

const REMEMBERED_PINGS = 15;
const SLEW_PER_SECOND = 0.001;
const LARGEST_SLEW_SECONDS = 0.002;
const JUMP_SECONDS = 0.5;

/** The server's clock as this page can best tell it. */
export class ServerClock {
  private pings: { offset: number; doubt: number }[] = [];
  private offset = 0;
  private learnt = 0;

  get isSet(): boolean {
    return this.pings.length > 0;
  }

  learn(sent: number, serverTime: number, received: number) {
    const ping = { offset: serverTime - (sent + received) / 2, doubt: (received - sent) / 2 };
    // Two pings that cannot both be right mean that a clock jumped, as it does when a laptop sleeps.
    const agreeing = this.pings.filter(({ offset, doubt }) => Math.abs(offset - ping.offset) <= doubt + ping.doubt);
    const step = Math.min(LARGEST_SLEW_SECONDS, (received - this.learnt) * SLEW_PER_SECOND);
    this.learnt = received;
    this.pings = [...agreeing, ping].slice(-REMEMBERED_PINGS);
    // Small steps keep the samples of a recording in order.
    const error = this.best - this.offset;
    this.offset += Math.abs(error) > JUMP_SECONDS ? error : Math.sign(error) * Math.min(Math.abs(error), step);
  }

  /** Takes the best estimate at once. For moments when nothing is being recorded. */
  settle() {
    this.offset = this.best;
  }

  toServer(local: number): number {
    return local + this.offset;
  }

  private get best(): number {
    return this.pings.reduce((best, ping) => (ping.doubt < best.doubt ? ping : best)).offset;
  }
}
