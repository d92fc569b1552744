import { useQuery } from "@tanstack/react-query";
import { api, data, type Schemas } from "../api/client";
import { queryClient } from "../api/queries";
import { useProject } from "../shell/session";

export type Study = Schemas["Study"];

export const STUDIES = "/api/v1/projects/{project_id}/studies/";

export function useStudy(studyId: string) {
  const { id, path } = useProject();
  return useQuery({
    queryKey: [id, "studies", studyId],
    queryFn: () => data(api.GET(`${STUDIES}{id}/`, { params: { path: { ...path, id: studyId } } })),
  });
}

export function useStudySummary() {
  const { id, path } = useProject();
  return useQuery({
    queryKey: [id, "studies", "summary"],
    queryFn: () => data(api.GET(`${STUDIES}summary/`, { params: { path } })),
  });
}

export function refreshStudies(projectId: string) {
  const keys = ["studies", "series"].map((name) => [projectId, name]);
  return Promise.all(keys.map((queryKey) => queryClient.invalidateQueries({ queryKey })));
}
