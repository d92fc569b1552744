import { now } from "./clock";
import type { Status } from "./connection";
import type { Microphone } from "./microphone";
import type { Station } from "./station";
import type { Report } from "./windows";

const SILENT_SECONDS = 6;

export const CONNECTION_WARNINGS: Partial<Record<Status, string>> = {
  offline: "No connection. The recording is kept in this browser",
  signedOut: "Signed out. The recording is kept; sign in again in another tab",
  someoneElse: "Someone else is signed in. Your recording is kept until you sign in again",
  forbidden: "You are no longer a reader of this project",
};

/** What a reader should know while recording, most pressing first. */
export function warningsOf(station: Station, others: Report[], microphone?: Microphone): string[] {
  const { connection, state } = station.uplink;
  // With several monitors, the eyes are away from all but one.
  const seen = station.state.seesGaze || others.some(({ seesGaze }) => seesGaze);
  const canTell = station.state.device !== undefined;
  const ofOther = ({ screen, status, warning }: Report) =>
    status === "unready" ? `Screen ${screen + 1} is not set up` : warning && `Screen ${screen + 1}: ${warning}`;
  return [
    state.storageFailing && "This browser cannot store the recording. Keep this page open",
    CONNECTION_WARNINGS[connection.state.status],
    microphone && now() - microphone.lastSound > SILENT_SECONDS && "The microphone is silent",
    station.warning,
    canTell && !seen && station.plugin.lostWarning,
    ...others.map(ofOther),
  ].filter((warning) => typeof warning === "string");
}
