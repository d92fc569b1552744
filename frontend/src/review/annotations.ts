import { useQuery } from "@tanstack/react-query";
import { api, data, type Schemas } from "../api/client";
import { allPages, useCursorList } from "../api/queries";
import type { paths } from "../api/schema";
import { formatName } from "../shell/format";
import { useProject } from "../shell/session";

export const ANNOTATIONS = "/api/v1/projects/{project_id}/annotations/";

export type Annotation = Schemas["Annotation"];
export type Status = Annotation["status"];
export type Filter = NonNullable<paths[`${typeof ANNOTATIONS}counts/`]["get"]["parameters"]["query"]>;

export const STATUS_COLORS: Record<Status, string> = { proposed: "yellow", accepted: "teal", rejected: "red" };
export const NORMAL = "normal";

export function useAnnotations(filter: Filter) {
  const { id, path } = useProject();
  return useCursorList([id, "annotations", filter], () => api.GET(ANNOTATIONS, { params: { path, query: filter } }));
}

export function useCounts(filter: Filter) {
  const { id, path } = useProject();
  return useQuery({
    queryKey: [id, "annotation-counts", filter],
    queryFn: () => data(api.GET(`${ANNOTATIONS}counts/`, { params: { path, query: filter } })),
  });
}

/** The names in the project's vocabulary. */
export function useFindings(): string[] {
  const { id, path } = useProject();
  const { data: names } = useQuery({
    queryKey: [id, "speech", "finding-names"],
    queryFn: async () => {
      const { vocabulary } = await data(api.GET("/api/v1/projects/{project_id}/speech/", { params: { path } }));
      return vocabulary.findings.map(({ name }) => name);
    },
    staleTime: 60_000,
  });
  return names ?? [];
}

/** The project's members, as a Select's options. */
export function usePeople() {
  const { id, path } = useProject();
  const { data: members = [] } = useQuery({
    queryKey: [id, "members", "all"],
    queryFn: () => allPages(api.GET("/api/v1/projects/{project_id}/members/", { params: { path } })),
  });
  return members.map(({ user }) => ({ value: user.id, label: user.name }));
}

export function findingName({ finding }: Pick<Annotation, "finding">): string {
  return finding ? formatName(finding) : "Unnamed region";
}

export function pointOf({ x, y }: Pick<Annotation, "x" | "y">) {
  return x === null || y === null ? undefined : { x, y };
}

export function isUnplaced(annotation: Annotation): boolean {
  return annotation.x === null && annotation.finding !== NORMAL;
}
