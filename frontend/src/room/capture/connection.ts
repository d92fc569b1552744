// The capture socket: it reconnects for ever, sets the clock, and counts as online only for the right person.

import { socketUrl } from "../../api/client";
import { now, ServerClock } from "./clock";
import { Store } from "./store";

export type Status = "connecting" | "online" | "offline" | "signedOut" | "someoneElse" | "forbidden";

export interface Reader {
  project: string;
  user: string;
}

export interface GazeMessage {
  type: "gaze";
  screen: number;
  tracker: string;
  lost: boolean;
  samples: [time: number, x: number, y: number][];
}

/** An ack carries the reading's state, and a refusal its reason. */
export type Answer = { type: "ack" | "refused"; stream: string; number: number; state?: string; reason?: string };
type Pong = { type: "pong"; sent: number; time: number; reader: string };
export type Message = GazeMessage | Answer;

const CLOSE_CODES: Record<number, Status> = { 4401: "signedOut", 4403: "forbidden" };
const FIRST_PINGS = 5;
const PING_MS = 2000;
/** Pings are counted, not timed, so that a stalled page does not take its connection for dead. */
const MOST_UNANSWERED_PINGS = 5;
const RETRY_MS = 1000;

export class Connection extends Store<{ status: Status }> {
  readonly clock = new ServerClock();
  private readonly receivers = new Set<(message: Message) => void>();
  private socket?: WebSocket;
  private timer?: number;
  private pongs = 0;
  private unanswered = 0;

  constructor(private readonly reader: Reader) {
    super({ status: "connecting" });
    // A server on this computer is still there without a network, so it gets one ping's time to say so.
    addEventListener("offline", () => {
      if (!this.isOnline) return;
      this.ping();
      this.unanswered = MOST_UNANSWERED_PINGS;
    });
  }

  get isOnline(): boolean {
    return this.state.status === "online";
  }

  onMessage(receiver: (message: Message) => void) {
    this.receivers.add(receiver);
    return () => void this.receivers.delete(receiver);
  }

  send(frame: ArrayBuffer) {
    if (this.isOnline && this.socket?.readyState === WebSocket.OPEN) this.socket.send(frame);
  }

  open() {
    this.socket = new WebSocket(socketUrl(`/ws/projects/${this.reader.project}/capture/`));
    this.pongs = this.unanswered = 0;
    this.socket.onopen = () => this.ping();
    this.socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    this.socket.onclose = ({ code }) => this.reopen(CLOSE_CODES[code] ?? "offline");
    this.timer = setInterval(() => this.ping(), PING_MS);
  }

  close(status: Status = "connecting") {
    clearTimeout(this.timer);
    if (this.socket) {
      this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
    this.update({ status });
  }

  /** Also after a refusal: signing in again in another tab changes this page's cookie too. */
  private reopen(status: Status) {
    this.close(status);
    this.timer = setTimeout(() => this.open(), RETRY_MS * (1 + Math.random()));
  }

  private ping() {
    if (++this.unanswered > MOST_UNANSWERED_PINGS) return this.reopen("offline");
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify({ type: "ping", sent: now() }));
  }

  private receive(message: Message | Pong) {
    this.unanswered = 0;
    if (message.type !== "pong") {
      if (this.isOnline) for (const receiver of this.receivers) receiver(message);
      return;
    }
    if (message.reader !== this.reader.user) return this.reopen("someoneElse");
    this.clock.learn(message.sent, message.time, now());
    if (++this.pongs < FIRST_PINGS) this.ping();
    else this.update({ status: "online" });
  }
}
