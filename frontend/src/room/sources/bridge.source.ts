import { now, sleep } from "../capture/clock";
import type { Connection, GazeMessage } from "../capture/connection";
import { PairingPanel } from "./PairingPanel";
import type { GazePlugin, GazeSource } from "./source";

const AWAY_SECONDS = 3;
const REMEMBERED_SECONDS = 60;

/** The bridge sends its samples to the server. The page gets a thinned copy, a second late, to calibrate with. */
class Bridge implements GazeSource {
  lastSeen = 0;
  readonly close: () => void;
  private samples: GazeMessage["samples"] = [];
  private latest = { tracker: "", arrival: -Infinity };

  constructor(
    private readonly connection: Connection,
    screen: number,
  ) {
    this.close = connection.onMessage((message) => {
      if (message.type === "gaze" && message.screen === screen) this.receive(message);
    });
  }

  get device(): string | undefined {
    return now() - this.latest.arrival < AWAY_SECONDS ? this.latest.tracker : undefined;
  }

  async samplesBetween(start: number, end: number) {
    const [first, last] = [start, end].map((time) => this.connection.clock.toServer(time));
    while (!this.samples.some(([time]) => time >= last) && now() < end + AWAY_SECONDS) await sleep(0.05);
    return this.samples.filter(([time]) => time >= first && time < last).map(([, x, y]): [number, number] => [x, y]);
  }

  private receive({ tracker, lost, samples }: GazeMessage) {
    const oldest = this.connection.clock.toServer(now()) - REMEMBERED_SECONDS;
    this.samples = [...this.samples.filter(([time]) => time > oldest), ...samples];
    this.latest = { tracker, arrival: now() };
    if (!lost) this.lastSeen = now();
  }
}

export default {
  name: "bridge",
  title: "Eye tracker",
  description: "Through the tracker bridge.",
  order: 1,
  lostWarning: "The tracker cannot see your eyes",
  open: (connection, screen) => new Bridge(connection, screen),
  Panel: PairingPanel,
} satisfies GazePlugin;
