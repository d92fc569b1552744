import { queryOptions, useQuery } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { useNavigate } from "react-router";
import { api, data, type Schemas } from "../api/client";
import { queryClient } from "../api/queries";
import { meQuery, useProject } from "../shell/session";
import type { Store } from "./capture/store";
import { type Uplink, uplinkOf } from "./capture/uplink";

export type Assignment = Schemas["Assignment"];

export const ASSIGNMENTS = "/api/v1/projects/{project_id}/assignments/";
export const CONSENT = "/api/v1/projects/{project_id}/consent/";
export const UNFINISHED: Assignment["state"][] = ["waiting", "recording", "paused", "abandoned"];

export function useStore<State extends object>(store: Store<State>): State {
  return useSyncExternalStore(store.subscribe, () => store.state);
}

export function useUplink(): Uplink {
  const me = useQuery(meQuery).data as Schemas["Me"];
  return uplinkOf({ project: useProject().id, user: me.id });
}

export function assignmentQuery(project_id: string, id: string) {
  return queryOptions({
    queryKey: [project_id, "assignment", id],
    queryFn: () => data(api.GET(`${ASSIGNMENTS}{id}/`, { params: { path: { project_id, id } } })),
    refetchOnWindowFocus: false,
  });
}

export function learnAssignment(project: string, assignment: Assignment) {
  queryClient.setQueryData(assignmentQuery(project, assignment.id).queryKey, assignment);
  queryClient.invalidateQueries({ queryKey: [project, "assignments"] });
}

export function useConsent() {
  const { id, path } = useProject();
  return useQuery({ queryKey: [id, "consent"], queryFn: () => data(api.GET(CONSENT, { params: { path } })) });
}

/** Studies that the reader has just asked to start. Not kept in the history: a reload must not start a recording. */
export const startOnArrival = new Set<string>();

export function useEnterRoom() {
  const { id, href } = useProject();
  const navigate = useNavigate();
  return (assignment: Assignment, options: { replace?: boolean } = {}) => {
    queryClient.setQueryData(assignmentQuery(id, assignment.id).queryKey, assignment);
    startOnArrival.add(assignment.id);
    navigate(href(`room/${assignment.id}`), options);
  };
}
