// What the windows of one reader say to each other. The main window leads; those on other monitors follow.

import type { View } from "../../viewer/view";
import type { Reader } from "./connection";

export const MOST_SCREENS = 4;
export const HEARTBEAT_MS = 1000;
/** A window that has been silent for this long has closed or crashed. */
export const GONE_SECONDS = 5;

export interface Recording {
  assignment: string;
  reading: string;
  study: string;
  /** The screen that shows a drift-check target. The images wait until there is none. */
  aim?: number;
}

export interface Lead {
  type: "lead";
  /** When the main window began this take. If a reader has two main windows, the later one wins. */
  since: number;
  recording?: Recording;
  warnings: string[];
}

export interface Report {
  type: "report";
  screen: number;
  status: "unready" | "ready" | "recording" | "closed";
  isTracked: boolean;
  seesGaze: boolean;
  warning?: string;
}

/** A key that was pressed in another window. */
export type Command = "pause" | "resume" | "finish";

export type WindowMessage = Lead | Report | { type: "command"; command: Command } | { type: "position"; view: View };

export class WindowLink {
  private readonly channel: BroadcastChannel;

  constructor({ user, project }: Reader) {
    this.channel = new BroadcastChannel(`gazemark:room:${user}/${project}`);
  }

  listen(receive: (message: WindowMessage) => void, signal: AbortSignal) {
    this.channel.addEventListener("message", (event) => receive(event.data), { signal });
  }

  tell(message: WindowMessage) {
    this.channel.postMessage(message);
  }
}
