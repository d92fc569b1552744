import { useQuery } from "@tanstack/react-query";
import { api, type Schemas } from "../../api/client";
import { allPages, queryClient } from "../../api/queries";
import { useProject } from "../../shell/session";

export type Worklist = Schemas["Worklist"];

export const WORKLISTS = "/api/v1/projects/{project_id}/worklists/";
export const REFRESH_MS = 5000;

export function useWorklists() {
  const { id, path } = useProject();
  return useQuery({
    queryKey: [id, "worklists"],
    queryFn: () => allPages(api.GET(WORKLISTS, { params: { path } })),
    refetchInterval: REFRESH_MS,
  });
}

export function refreshWorklists(project: string) {
  return Promise.all(
    ["worklists", "assignments"].map((name) => queryClient.invalidateQueries({ queryKey: [project, name] })),
  );
}
