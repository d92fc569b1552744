// One window of the reading room: its monitor, its gaze source and calibration, and what it records.

import { type ApiError, api, data, type Schemas } from "../../api/client";
import type { Point } from "../../viewer/placement";
import { type GazeSource, pluginNamed, type SourceName } from "../sources/source";
import { now } from "./clock";
import type { Microphone } from "./microphone";
import { type Monitor, monitorName, PageLocator, widthMm } from "./monitor";
import { type Sink, SoundRecorder } from "./recorders";
import { type Accuracy, loadSetup, type Setup, saveSetup, thisMonitor } from "./setup";
import { Store } from "./store";
import { Stream } from "./stream";
import { Take } from "./take";
import type { Uplink } from "./uplink";
import { ViewLog } from "./viewLog";

const CALIBRATIONS = "/api/v1/projects/{project_id}/calibrations/";
const WATCH_MS = 250;
const LOST_SECONDS = 4;
/** The time that the eyes get to reach a target. */
const SETTLING_SECONDS = 0.5;

export const TARGET_SECONDS = 1.5;

/** A target in CSS pixels, and when it was on the screen. */
export interface Showing extends Point {
  start: number;
  end: number;
}

interface State {
  setup: Setup;
  device?: string;
  seesGaze: boolean;
  /** The window is not on the monitor that was described. */
  elsewhere: boolean;
  /** What the last drift check found wrong. */
  drift?: string;
}

export class Station extends Store<State> {
  readonly locator = new PageLocator(() => this.state.setup.monitor.widthPx);
  readonly log = new ViewLog(
    () => this.locator.position(),
    () => !(this.isTracked && this.state.elsewhere),
  );
  private source?: GazeSource;
  private take?: Take;
  private streams = new Set<string>();
  /** For a source that needs no targets. It only describes the monitor. */
  private plainCalibration?: string;

  constructor(
    readonly uplink: Uplink,
    readonly screen: number,
  ) {
    const { user, project } = uplink.reader;
    super({ setup: loadSetup(user, project, screen), seesGaze: true, elsewhere: false });
  }

  /** Works until `signal` aborts. */
  run(signal: AbortSignal) {
    const release = this.uplink.hold();
    const watcher = setInterval(() => this.watch(), WATCH_MS);
    this.openSource();
    addEventListener("pointermove", this.locator.learn, { capture: true, passive: true, signal });
    addEventListener("pagehide", () => this.take?.stopAtOnce(), { signal });
    signal.addEventListener("abort", async () => {
      clearInterval(watcher);
      await this.stop();
      this.source?.close();
      release();
    });
  }

  get plugin() {
    return pluginNamed(this.state.setup.source);
  }

  get isTracked(): boolean {
    return this.source?.samplesBetween !== undefined;
  }

  /** What the reader must do before this window can record. */
  get obstacle(): string | undefined {
    const { setup, elsewhere } = this.state;
    if (!this.isTracked) return undefined;
    // Without the server the page cannot hear the bridge, which goes on keeping its samples.
    const device = this.uplink.connection.state.status === "offline" ? setup.calibration?.device : this.state.device;
    if (elsewhere) return "This window is not on the monitor that was set up.";
    if (!device) return "Connect the eye tracker.";
    if (setup.calibration?.device !== device) return "Calibrate the eye tracker.";
    return setup.calibration.accuracy.verdict === "poor" ? "The calibration is too poor. Calibrate again." : undefined;
  }

  /** Trouble with this window's gaze, for a quiet warning. */
  get warning(): string | undefined {
    const { device, elsewhere, drift } = this.state;
    if (this.isTracked && elsewhere) return "The window has left the calibrated monitor";
    // Gaze comes by way of the server, and a bridge keeps its samples while that is away.
    if (!device && this.uplink.connection.isOnline) return "The tracker bridge is not connected";
    return drift;
  }

  choose(changes: Partial<Setup>) {
    this.update({ setup: { ...this.state.setup, ...changes } });
    saveSetup(this.uplink.reader.user, this.screen, this.state.setup);
  }

  chooseSource(source: SourceName) {
    this.choose({ source, calibration: undefined });
    this.openSource();
  }

  describe(monitor: Monitor) {
    this.plainCalibration = undefined;
    this.choose({ monitor, calibration: undefined });
  }

  adoptThisMonitor() {
    this.plainCalibration = undefined;
    this.choose(thisMonitor());
    this.update({ elsewhere: false });
  }

  async calibrate(showings: Showing[]): Promise<Accuracy> {
    const accuracy = await this.newCalibration(await this.looksAt(showings));
    const { project } = this.uplink.reader;
    this.choose({ calibration: { accuracy, project, device: this.state.device, made: Date.now() } });
    return accuracy;
  }

  /** The images need not wait for this: the tracker's samples come a second late. */
  async checkDrift(showing: Showing) {
    const [take, id] = [this.take, this.state.setup.calibration?.accuracy.id];
    if (!id || !this.uplink.connection.isOnline) return;
    const params = { path: { project_id: this.uplink.reader.project, id } };
    const body = await this.looksAt([showing]);
    const drift = await data(api.POST(`${CALIBRATIONS}{id}/check/`, { params, body })).then(
      ({ verdict, error_degrees }) =>
        verdict === "poor" ? `Gaze is ${error_degrees.toFixed(1)}° off. Pause to calibrate again` : undefined,
      (error: ApiError) => (error.status === 400 ? "The drift check missed your eyes. Pause to repeat it" : undefined),
    );
    if (take === this.take) this.update({ drift });
  }

  /** Does what `start` needs the server for. */
  async prepare() {
    if (!this.isTracked) this.plainCalibration ??= (await this.newCalibration({})).id;
  }

  start(reading: string, microphone?: Microphone) {
    const { clock } = this.uplink.connection;
    const calibration = this.isTracked ? this.state.setup.calibration?.accuracy.id : this.plainCalibration;
    const sink: Sink = {
      clock,
      open: (kind) => {
        const header = { reading, kind, screen: this.screen, calibration: kind === "views" ? calibration : undefined };
        const stream = new Stream(this.uplink, header);
        this.streams.add(stream.name);
        return stream;
      },
    };
    clock.settle();
    this.streams = new Set();
    this.update({ drift: undefined });
    const recorders = [this.log.record(sink), this.source?.record?.(sink)];
    if (microphone) recorders.push(new SoundRecorder(microphone, sink));
    this.take = new Take(recorders.filter((recorder) => recorder !== undefined));
  }

  /** Resolves once all that was recorded is in the outbox. */
  async stop() {
    const { take } = this;
    await take?.stop();
    if (this.take === take) this.take = undefined;
  }

  isWriting(stream: string): boolean {
    return this.take !== undefined && this.streams.has(stream);
  }

  private openSource() {
    this.source?.close();
    this.source = this.plugin.open(this.uplink.connection, this.screen);
    this.watch();
  }

  private watch() {
    const { confirmed, calibration } = this.state.setup;
    const elsewhere = monitorName() !== this.state.setup.monitorName;
    // A new window opens on the main monitor, and is then dragged to its own.
    if (elsewhere && !confirmed && !calibration) return this.adoptThisMonitor();
    this.update({
      device: this.source?.device,
      seesGaze: now() - (this.source?.lastSeen ?? 0) < LOST_SECONDS,
      elsewhere,
    });
  }

  private async looksAt(showings: Showing[]) {
    const page = this.locator.position();
    const look = async ({ x, y, start, end }: Showing) => {
      return { x, y, samples: (await this.source?.samplesBetween?.(start + SETTLING_SECONDS, end)) ?? [] };
    };
    return { page, targets: await Promise.all(showings.map(look)) };
  }

  private newCalibration(looks: Partial<Schemas["DriftCheckRequest"]>): Promise<Accuracy> {
    const { source, monitor } = this.state.setup;
    const screen = {
      width_px: monitor.widthPx,
      height_px: monitor.heightPx,
      width_mm: widthMm(monitor),
      distance_mm: monitor.distanceCm * 10,
    };
    const params = { path: { project_id: this.uplink.reader.project } };
    return data(api.POST(CALIBRATIONS, { params, body: { source, screen, ...looks } }));
  }
}
