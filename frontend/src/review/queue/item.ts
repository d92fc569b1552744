// An annotation as the page holds it: with the reviewer's edits applied before the server has answered.

import type { Schemas } from "../../api/client";
import type { Annotation } from "../annotations";
import { boxAround, type Run } from "../image/runs";

export type Change = Omit<Schemas["ReviewRequest"], "revision" | "id" | "seconds" | "runs"> & { runs?: Run[] };

/** One that is being added has revision 0 until it has a place. */
export interface Item extends Annotation {
  /** The mask, where the reviewer has painted it. */
  runs?: Run[];
}

export function withChange(item: Item, { status, finding, point, box, runs }: Change): Item {
  const changed = { ...item, ...point, status: status ?? item.status, finding: finding ?? item.finding };
  const bounds = box ?? (runs?.length ? boxAround(runs) : undefined);
  if (!bounds) return runs ? { ...changed, runs, outline: null } : changed;
  const middle = { x: (bounds.x_min + bounds.x_max) / 2, y: (bounds.y_min + bounds.y_max) / 2 };
  const outline = { ...bounds, id: "", has_mask: !box, voxels: 0 };
  return { ...changed, ...(item.x === null && { ...middle, slice: bounds.slice_min }), outline, runs: runs ?? [] };
}

/** A new label on the same image, which is saved once it has a place. */
export function draftBeside(item: Item, finding: string): Item {
  const place = { x: null, y: null, lps: null, outline: null, runs: [] };
  const details = { code: "", uncertain: false, side: "", location: "", size_mm: null, words: [], time: null };
  const review = { confirmed: false, decided_by: null, original: null, dispute: "", reading: null } as const;
  const provenance = { raw_point: null, proposed_point: null };
  const own = { id: crypto.randomUUID(), revision: 0, origin: "person", status: "proposed", finding } as const;
  return { ...item, ...place, ...details, ...review, ...own, provenance };
}
