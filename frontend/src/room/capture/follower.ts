// A window on another monitor. It records its own views and gaze for as long as the main window records.

import { now } from "./clock";
import { Station } from "./station";
import { Store } from "./store";
import type { Uplink } from "./uplink";
import { GONE_SECONDS, HEARTBEAT_MS, type Lead, type Recording, type Report, WindowLink } from "./windows";

interface State {
  /** Set only while this window records, so that it shows no image unrecorded. */
  recording?: Recording;
  warnings: string[];
  problem?: string;
}

export class Follower extends Store<State> {
  readonly station: Station;
  readonly link: WindowLink;
  private lead: Lead = { type: "lead", since: 0, warnings: [] };
  private heard = 0;
  /** The `since` of the take that this window has joined. */
  private joined?: number;
  private following = Promise.resolve();

  constructor(
    readonly uplink: Uplink,
    screen: number,
  ) {
    super({ warnings: [] });
    this.station = new Station(uplink, screen);
    this.link = new WindowLink(uplink.reader);
  }

  run(signal: AbortSignal) {
    const heartbeat = setInterval(() => this.follow(), HEARTBEAT_MS);
    const stopWatching = this.station.subscribe(() => this.follow());
    this.station.run(signal);
    this.link.listen((message) => {
      if (message.type !== "lead" || message.since < this.lead.since) return;
      [this.lead, this.heard] = [message, now()];
      this.follow();
    }, signal);
    addEventListener("pagehide", () => this.report("closed"), { signal });
    signal.addEventListener("abort", () => {
      clearInterval(heartbeat);
      stopWatching();
      this.report("closed");
    });
  }

  get isReady(): boolean {
    return this.uplink.connection.clock.isSet && this.station.state.setup.confirmed && !this.station.obstacle;
  }

  private follow() {
    this.following = this.following.then(() => this.catchUp());
  }

  private async catchUp() {
    const wanted = () => (now() - this.heard < GONE_SECONDS && this.lead.recording ? this.lead.since : undefined);
    if (this.joined !== undefined && this.joined !== wanted()) {
      this.update({ recording: undefined });
      await this.station.stop();
      this.joined = undefined;
    }
    if (this.joined === undefined && this.isReady && (await this.prepared())) {
      this.joined = wanted();
      if (this.joined !== undefined) this.station.start((this.lead.recording as Recording).reading);
    }
    const recording = this.joined === this.lead.since ? this.lead.recording : undefined;
    this.update({ recording, warnings: this.lead.warnings });
    this.report(this.joined !== undefined ? "recording" : this.isReady && !this.state.problem ? "ready" : "unready");
  }

  private async prepared(): Promise<boolean> {
    const problem = await this.station.prepare().then(
      () => undefined,
      (error: Error) => error.message,
    );
    this.update({ problem });
    return !problem;
  }

  private report(status: Report["status"]) {
    const { screen, isTracked, warning, state } = this.station;
    this.link.tell({ type: "report", screen, status, isTracked, seesGaze: state.seesGaze, warning });
  }
}
