// The main window: it starts, pauses and finishes readings, owns the microphone, and leads the other windows.

import { ApiError, api, data, type Schemas } from "../../api/client";
import { now, sleep } from "./clock";
import type { Message } from "./connection";
import { Microphone } from "./microphone";
import { Station, TARGET_SECONDS } from "./station";
import { Store } from "./store";
import type { Uplink } from "./uplink";
import { warningsOf } from "./warnings";
import { GONE_SECONDS, HEARTBEAT_MS, type Recording, type Report, WindowLink, type WindowMessage } from "./windows";

type Assignment = Schemas["Assignment"];

const RETRY_SECONDS = 1;

interface State {
  phase: "idle" | "starting" | "recording" | "pausing" | "finishing";
  recording?: Recording;
  /** Why recording stopped or could not start. */
  problem?: string;
  warnings: string[];
  others: Report[];
  withoutDictation: boolean;
}

/** Whether the same request may work later: the server is away, or the sign-in must be renewed. */
function isPassing(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status === 401 || error.status >= 500);
}

export class Session extends Store<State> {
  readonly station: Station;
  readonly microphone = new Microphone();
  readonly link: WindowLink;
  /** Whether it was this tab that recorded last. */
  isLeading = false;
  private readonly reports = new Map<number, Report & { heard: number }>();
  /** The study that this window last recorded. */
  private latest?: Assignment;
  private since = 0;
  /** A pause that the server has not been told of. Until it is, the reader can go on without it. */
  private untoldPause?: Assignment;
  private telling = Promise.resolve();
  private closed = false;

  constructor(
    readonly uplink: Uplink,
    private readonly onChange: (assignment: Assignment) => void,
  ) {
    super({ phase: "idle", warnings: [], others: [], withoutDictation: false });
    this.station = new Station(uplink, 0);
    this.link = new WindowLink(uplink.reader);
  }

  run(signal: AbortSignal) {
    const heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS);
    const stopHearing = this.uplink.connection.onMessage((message) => this.heardServer(message));
    const stopWatching = this.uplink.connection.subscribe(() => this.beat());
    signal.addEventListener("abort", async () => {
      this.closed = true;
      clearInterval(heartbeat);
      stopHearing();
      stopWatching();
      await this.pause();
      this.microphone.close();
    });
    this.station.run(signal);
    this.link.listen((message) => this.heardWindow(message), signal);
    addEventListener("pagehide", () => this.state.recording && this.announce(undefined), { signal });
    // A page that comes back from the browser's cache has ended its streams.
    addEventListener("pageshow", (event) => event.persisted && location.reload(), { signal });
  }

  readWithoutDictation(withoutDictation: boolean) {
    this.update({ withoutDictation });
  }

  canGoOnOffline(id: string): boolean {
    return this.untoldPause?.id === id && this.uplink.connection.state.status !== "someoneElse";
  }

  async start(id: string) {
    await this.pauseDone();
    if (this.state.phase !== "idle") return;
    this.update({ phase: "starting", problem: undefined });
    try {
      await this.station.prepare();
      this.latest = await this.open(id);
    } catch (error) {
      return this.update({ phase: "idle", problem: (error as Error).message });
    }
    if (this.closed) return this.tellServer("pause", this.latest);
    const since = Date.now();
    const recording = { assignment: id, reading: this.latest.reading as string, study: this.latest.study };
    this.since = since;
    this.isLeading = true;
    this.uplink.forgetRefusal();
    this.station.choose({ confirmed: true });
    this.microphone.lastSound = now();
    this.station.start(recording.reading, this.state.withoutDictation ? undefined : this.microphone);
    for (const aim of [...this.trackedScreens(), undefined]) {
      if (this.since !== since || !["starting", "recording"].includes(this.state.phase)) return;
      this.update({ phase: "recording", recording: { ...recording, aim } });
      this.announce(this.state.recording);
      if (aim !== undefined) await sleep(TARGET_SECONDS);
    }
  }

  async pause(problem?: string) {
    const assignment = await this.stop("pausing");
    if (!assignment) return;
    this.untoldPause = assignment;
    this.telling = this.tellServer("pause", assignment);
    this.update({ phase: "idle", problem });
  }

  /** Ends the study in hand, or one that is paused. */
  async finish(paused?: Assignment) {
    await this.pauseDone();
    const assignment = this.state.phase === "idle" ? paused : await this.stop("finishing");
    if (!assignment) return;
    this.untoldPause = undefined;
    this.update({ phase: "finishing", problem: undefined });
    await this.tellServer("finish", assignment);
    this.update({ phase: "idle" });
  }

  /** A key that follows a pause at once must not be lost. */
  private async pauseDone() {
    while (this.state.phase === "pausing") await sleep(0.02);
  }

  private async open(id: string): Promise<Assignment> {
    const { untoldPause } = this;
    if (untoldPause?.id === id) {
      this.untoldPause = undefined;
      return untoldPause;
    }
    await this.telling;
    await this.uplink.drained();
    return this.request("start", id);
  }

  /** Stops every window, and resolves once their last chunks are in the outbox. */
  private async stop(phase: State["phase"]): Promise<Assignment | undefined> {
    if (this.state.phase !== "recording") return undefined;
    this.update({ phase, recording: undefined, warnings: [] });
    this.announce(undefined);
    await this.station.stop();
    while (!this.closed && this.others().some(({ status }) => status === "recording")) await sleep(0.02);
    return this.latest;
  }

  private async tellServer(verb: "pause" | "finish", assignment: Assignment) {
    const release = this.uplink.hold();
    const mayBeUndone = this.untoldPause === assignment;
    const since = this.since;
    try {
      await this.uplink.drained();
      if (mayBeUndone && (this.untoldPause !== assignment || this.since !== since)) return;
      this.untoldPause = undefined;
      while (!(await this.tryRequest(verb, assignment.id)))
        await sleep(RETRY_SECONDS).then(() => this.uplink.drained());
    } catch (error) {
      this.update({ problem: (error as Error).message });
    } finally {
      release();
    }
  }

  private tryRequest(verb: "pause" | "finish", id: string) {
    return this.request(verb, id).catch((error) => (isPassing(error) ? undefined : Promise.reject(error)));
  }

  private async request(verb: "start" | "pause" | "finish", id: string): Promise<Assignment> {
    const params = { path: { project_id: this.uplink.reader.project, id } };
    const assignment = await data(api.POST(`/api/v1/projects/{project_id}/assignments/{id}/${verb}/`, { params }));
    this.onChange(assignment);
    return assignment;
  }

  /** For a reading that was stopped elsewhere, so the server needs no telling. */
  private async giveWay(problem: string) {
    if (this.state.phase !== "recording") return;
    await this.stop("pausing");
    this.update({ phase: "idle", problem });
  }

  private others(): Report[] {
    const present = [...this.reports.values()].filter(
      (one) => one.status !== "closed" && now() - one.heard < GONE_SECONDS,
    );
    return present.map(({ heard: _, ...report }) => report).sort((a, b) => a.screen - b.screen);
  }

  private trackedScreens(): number[] {
    const others = this.others().filter(({ isTracked, status }) => isTracked && status !== "unready");
    return [...(this.station.isTracked ? [0] : []), ...others.map(({ screen }) => screen)];
  }

  private announce(recording: Recording | undefined) {
    this.link.tell({ type: "lead", since: this.since, recording, warnings: this.state.warnings });
  }

  private beat() {
    const { recording, withoutDictation } = this.state;
    const { status } = this.uplink.connection.state;
    const others = this.others();
    this.update({ others });
    if (!recording) return;
    if (status === "someoneElse") return this.pause("Recording stopped because someone else signed in.");
    if (status === "forbidden") return this.giveWay("You are no longer a reader of this project.");
    this.update({ warnings: warningsOf(this.station, others, withoutDictation ? undefined : this.microphone) });
    this.announce(recording);
  }

  private heardServer(message: Message) {
    if (message.type === "gaze" || !this.station.isWriting(message.stream)) return;
    if (message.type === "refused") this.pause(`The server refused part of the recording. ${message.reason}`);
    else if (message.state === "paused" || message.state === "ended") {
      this.giveWay("This reading was stopped from another page.");
    }
  }

  private heardWindow(message: WindowMessage) {
    if (message.type === "report") {
      this.reports.set(message.screen, { ...message, heard: now() });
      this.update({ others: this.others() });
    } else if (message.type === "lead" && message.since > this.since) {
      this.giveWay("You went on reading in another tab.");
      this.untoldPause = undefined;
      this.isLeading = false;
    } else if (message.type === "command" && message.command === "pause") this.pause();
    else if (message.type === "command" && message.command === "finish") this.finish();
  }
}
