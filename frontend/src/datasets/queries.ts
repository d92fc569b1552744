import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, type Schemas } from "../api/client";
import { allPages } from "../api/queries";
import { useProject } from "../shell/session";

export const DATASETS = "/api/v1/projects/{project_id}/datasets/";
export const EXPORTS = "/api/v1/projects/{project_id}/exports/";

export type Version = Schemas["DatasetVersion"];
export type Export = Schemas["Export"];
export type Summary = Schemas["DatasetSummary"];

const POLL_MS = 700;

export function isUnfinished({ status }: Version | Export): boolean {
  return status === "queued" || status === "running";
}

/** Asks again while work goes on. The job socket is closed to the read-only role. */
export function usePolling(items: (Version | Export)[], refetch: (options: { cancelRefetch: boolean }) => unknown) {
  const waiting = items.some(isUnfinished);
  useEffect(() => {
    if (!waiting) return;
    const timer = setInterval(() => refetch({ cancelRefetch: false }), POLL_MS);
    return () => clearInterval(timer);
  }, [waiting, refetch]);
}

/** Newest first. */
export function useVersions() {
  const { id, path } = useProject();
  const query = useQuery({
    queryKey: [id, "datasets"],
    queryFn: () => allPages(api.GET(DATASETS, { params: { path } })),
  });
  usePolling(query.data ?? [], query.refetch);
  return query;
}

export function versionName({ number, name }: Version): string {
  return `v${number} · ${name}`;
}
