import type { Schemas } from "../api/client";
import type { Job } from "../shell/jobs";

export type ReportLine = Schemas["ReportLine"];
export type Outcome = ReportLine["outcome"];

/** What can become of a file, with those that need attention first. */
export const OUTCOMES: Record<Outcome, { label: string; color: string }> = {
  failed: { label: "Failed", color: "red" },
  held: { label: "Held", color: "yellow" },
  imported: { label: "Imported", color: "teal" },
  reference: { label: "Reference", color: "grape" },
  manifest: { label: "Manifest", color: "gray" },
  duplicate: { label: "Already here", color: "gray" },
  skipped: { label: "Skipped", color: "gray" },
};

export function countedOutcomes(counts: Record<Outcome, number>) {
  return (Object.keys(OUTCOMES) as Outcome[])
    .map((outcome) => ({ outcome, count: counts[outcome], ...OUTCOMES[outcome] }))
    .filter(({ count }) => count > 0);
}

export interface ImportedReading {
  id: string;
  name: string;
  is_new: boolean;
}

/** The readings that an import made, if it was given recording folders. */
export function readingsOf(job: Job | undefined): ImportedReading[] {
  return (job?.result as { readings?: ImportedReading[] } | null | undefined)?.readings ?? [];
}
