// A gaze source is a plugin: a file `NAME.source.ts` in this folder whose default export is a GazePlugin.

import type { ComponentType } from "react";
import type { Schemas } from "../../api/client";
import type { Connection } from "../capture/connection";
import type { Recorder, Sink } from "../capture/recorders";

export type SourceName = Schemas["NewCalibrationRequest"]["source"];

/** A plugin at work in one window. Times are on the page's clock. */
export interface GazeSource {
  /** When it last knew where the reader looks. */
  readonly lastSeen: number;
  /** The name of the device, while it delivers. */
  readonly device: string | undefined;
  /** For a source whose samples are taken in the page. Others send theirs to the server themselves. */
  record?(sink: Sink): Recorder;
  /** For a tracker, which is calibrated and checked for drift: its valid samples, in its own coordinates. */
  samplesBetween?(start: number, end: number): Promise<[number, number][]>;
  close(): void;
}

export interface PanelProps {
  screen: number;
  device: string | undefined;
}

export interface GazePlugin {
  name: SourceName;
  title: string;
  description: string;
  /** The first is the default. */
  order: number;
  lostWarning: string;
  open(connection: Connection, screen: number): GazeSource;
  /** What the reader must do to connect it. */
  Panel?: ComponentType<PanelProps>;
}

export const SOURCES = Object.values(
  import.meta.glob<GazePlugin>("./*.source.ts", { eager: true, import: "default" }),
).sort((a, b) => a.order - b.order);

export function pluginNamed(name: string): GazePlugin {
  return SOURCES.find((plugin) => plugin.name === name) ?? SOURCES[0];
}
