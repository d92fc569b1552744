// What a reader has chosen for one screen. The browser remembers it, so that the next reading starts at once.

import type { Schemas } from "../../api/client";
import { SOURCES, type SourceName } from "../sources/source";
import { detectedResolution, type Monitor, monitorName } from "./monitor";

export type Accuracy = Schemas["Accuracy"];

export interface Calibration {
  accuracy: Accuracy;
  project: string;
  device: string | undefined;
  /** `Date.now()` when it was made. */
  made: number;
}

export interface Setup {
  source: SourceName;
  monitor: Monitor;
  /** The monitor that was described, as `monitorName` gives it. */
  monitorName: string;
  /** The reader has seen these choices and gone on. */
  confirmed: boolean;
  calibration?: Calibration;
  microphone?: string;
}

const CALIBRATION_MS = 8 * 3_600_000;

function keyOf(user: string, screen: number): string {
  return `gazemark:room:1:${user}:${screen}`;
}

export function thisMonitor(): Pick<Setup, "monitor" | "monitorName" | "calibration" | "confirmed"> {
  const monitor = { ...detectedResolution(), diagonalInches: 24, distanceCm: 65 };
  return { monitor, monitorName: monitorName(), calibration: undefined, confirmed: false };
}

export function loadSetup(user: string, project: string, screen: number): Setup {
  const saved = JSON.parse(localStorage.getItem(keyOf(user, screen)) ?? "{}");
  const setup: Setup = { source: SOURCES[0].name, ...thisMonitor(), ...saved };
  const { calibration } = setup;
  const fresh = calibration?.project === project && Date.now() - calibration.made < CALIBRATION_MS;
  return { ...setup, calibration: fresh ? calibration : undefined };
}

export function saveSetup(user: string, screen: number, setup: Setup) {
  try {
    localStorage.setItem(keyOf(user, screen), JSON.stringify(setup));
  } catch {
    // Full storage costs only the shortcut next time.
  }
}
