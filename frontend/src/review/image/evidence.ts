// What is fetched to show a label, and fetched ahead for the next ones.

import { queryOptions, skipToken } from "@tanstack/react-query";
import { api, data } from "../../api/client";
import { queryClient } from "../../api/queries";
import { preloadFrame } from "../../viewer/frames";
import { seriesQuery } from "../../viewer/series";
import { ANNOTATIONS } from "../annotations";
import type { Item } from "../queue/item";
import type { Run } from "./runs";

export function gazeQuery(project_id: string, { reading, provenance }: Item) {
  const [start, end] = provenance.gaze_interval ?? [];
  const params = { path: { project_id, id: reading as string }, query: { start, end } };
  return queryOptions({
    queryKey: [project_id, "label-gaze", reading, start, end],
    queryFn:
      reading && end > start
        ? () => data(api.GET("/api/v1/projects/{project_id}/readings/{id}/replay/", { params }))
        : skipToken,
    staleTime: Infinity,
  });
}

export function maskQuery(project_id: string, { id, outline, runs }: Item) {
  const params = { path: { project_id, id } };
  return queryOptions({
    queryKey: [project_id, "label-mask", outline?.id],
    queryFn:
      outline?.has_mask && !runs
        ? async () => (await data(api.GET(`${ANNOTATIONS}{id}/mask/`, { params }))).runs as Run[]
        : skipToken,
    staleTime: Infinity,
  });
}

export function verdictsQuery(project_id: string, { id, dispute }: Item) {
  const params = { path: { project_id, id } };
  return queryOptions({
    queryKey: [project_id, "verdicts", id],
    queryFn: dispute === "reviewers" ? () => data(api.GET(`${ANNOTATIONS}{id}/verdicts/`, { params })) : skipToken,
  });
}

export const VERDICT_COLORS = ["#74c0fc", "#f783ac"];

export async function preload(projectId: string, item: Item) {
  const [gaze, mask, image] = [
    gazeQuery(projectId, item),
    maskQuery(projectId, item),
    seriesQuery(projectId, item.series),
  ];
  if (gaze.queryFn !== skipToken) queryClient.prefetchQuery(gaze);
  if (mask.queryFn !== skipToken) queryClient.prefetchQuery(mask);
  await queryClient.prefetchQuery(image);
  const series = queryClient.getQueryData(image.queryKey);
  if (series) preloadFrame(series, item.slice);
}
