import { useQuery } from "@tanstack/react-query";
import { api, data, type Schemas } from "../api/client";
import { useCursorList } from "../api/queries";
import { formatName } from "../shell/format";
import { useProject } from "../shell/session";

export type Annotation = Schemas["Annotation"];
export type Status = Annotation["status"];
export type Change = Omit<Schemas["ReviewRequest"], "revision">;

export interface Filter {
  status?: Status;
  reading?: string;
  origin?: Annotation["origin"];
}

export const ANNOTATIONS = "/api/v1/projects/{project_id}/annotations/";
export const STATUS_COLORS: Record<Status, string> = { proposed: "yellow", accepted: "teal", rejected: "red" };

export function useAnnotations(filter: Filter) {
  const { id, path } = useProject();
  return useCursorList([id, "annotations", filter], () => api.GET(ANNOTATIONS, { params: { path, query: filter } }));
}

export function useCounts(filter: Omit<Filter, "status">) {
  const { id, path } = useProject();
  return useQuery({
    queryKey: [id, "annotation-counts", filter],
    queryFn: () => data(api.GET(`${ANNOTATIONS}counts/`, { params: { path, query: filter } })),
  });
}

export function findingName({ finding }: Annotation): string {
  return finding ? formatName(finding) : "Unnamed region";
}

export function pointOf({ x, y }: Annotation) {
  return x === null || y === null ? undefined : { x, y };
}

export function isUnplaced(annotation: Annotation): boolean {
  return annotation.x === null && annotation.finding !== "normal";
}
