import { type Schemas, send } from "../api/client";

export type Preview = Schemas["TrackerPreview"];
export type GazeSummary = Schemas["GazeSummary"];

export interface Screen {
  width_px: number;
  height_px: number;
  width_mm: number;
  distance_mm: number;
}

/** The mapping as the form holds it: lists are text with commas. */
export type MappingDraft = Record<string, string>;

const HEAD_BYTES = 4 * 2 ** 20;
const RECT = ["stimulus_left", "stimulus_top", "stimulus_width", "stimulus_height"];
const WHOLE_GROUPS = [["right_x", "right_y"], ["row_type", "sample_type"], RECT];

/** The mapping as recording.json and the command take it. Groups that are half filled in are left out. */
export function finishedMapping(draft: MappingDraft): Record<string, unknown> {
  const unfinished = WHOLE_GROUPS.filter((group) => group.some((key) => !draft[key])).flat();
  const filled = Object.entries(draft).filter(([key, value]) => value.trim() && !unfinished.includes(key));
  const listed = (text: string) =>
    text
      .split(",")
      .map((value) => value.trim())
      .filter(Boolean);
  const values = filled.map(([key, text]) => {
    if (key === "lost_values") return [key, listed(text).map((value) => (Number.isNaN(+value) ? value : +value))];
    return [key, key === "valid_values" ? listed(text) : text];
  });
  return { version: 1, ...Object.fromEntries(values) };
}

export function isComplete(draft: MappingDraft): boolean {
  return Boolean(draft.time && draft.x && draft.y);
}

export interface Question {
  screen: Screen;
  mapping?: MappingDraft;
  part: string;
}

export async function fetchPreview(project: string, files: File[], asked: Question, signal: AbortSignal) {
  const body = new FormData();
  for (const file of files) body.append("files", file.slice(0, HEAD_BYTES), file.name);
  for (const [key, value] of Object.entries(asked.screen)) body.append(key, String(value));
  if (asked.mapping && isComplete(asked.mapping))
    body.append("mapping", JSON.stringify(finishedMapping(asked.mapping)));
  if (asked.part) body.append("part", asked.part);
  const response = await send(`/api/v1/projects/${project}/tracker-files/preview/`, { method: "POST", body, signal });
  return (await response.json()) as Preview;
}
