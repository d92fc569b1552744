import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, data, type Schemas } from "../api/client";
import { allPages } from "../api/queries";
import { useProject } from "../shell/session";

/** How one study was looked at in one reading. */
export type Attention = Schemas["Attention"];
export type Search = Schemas["AttentionSearch"];
export type Scene = Schemas["AttentionScene"];
export type Measures = Schemas["GraphMeasures"];

export function useAttentionList(query: { reading: string } | { study: string }) {
  const { id, path } = useProject();
  const params = { path, query: { ...query, limit: 1000 } };
  return useQuery({
    queryKey: [id, "attention", query],
    queryFn: () => allPages(api.GET("/api/v1/projects/{project_id}/attention/", { params })),
  });
}

/** What is derived from a row changes only when the row is made again. */
function about(project_id: string, row: Attention, part: string, series?: string) {
  const options = { queryKey: [project_id, "attention", row.id, row.created_at, part, series], staleTime: Infinity };
  return { options, path: { project_id, id: row.id } };
}

export function useSearch(row: Attention) {
  const { options, path } = about(useProject().id, row, "search");
  return useQuery({
    ...options,
    queryFn: () => data(api.GET("/api/v1/projects/{project_id}/attention/{id}/search/", { params: { path } })),
  });
}

export function useScene(row: Attention, series?: string) {
  const { options, path } = about(useProject().id, row, "scene", series);
  const params = { path, query: { series } };
  return useQuery({
    ...options,
    queryFn: () => data(api.GET("/api/v1/projects/{project_id}/attention/{id}/scene/", { params })),
  });
}

export function measuresQuery(project: string, row: Attention, series?: string) {
  const { options, path } = about(project, row, "measures", series);
  const params = { path, query: { series } };
  return queryOptions({
    ...options,
    queryFn: () => data(api.GET("/api/v1/projects/{project_id}/attention/{id}/measures/", { params })),
  });
}

/** The address of a picture or a file, as in `attentionUrl(project, "readers/download", { file })`. */
export function attentionUrl(project: string, route: string, query: Record<string, unknown>): string {
  const stated = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return `/api/v1/projects/${project}/attention/${route}/?${new URLSearchParams(stated)}`;
}
