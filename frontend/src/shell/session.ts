import { queryOptions } from "@tanstack/react-query";
import { createContext, use } from "react";
import { api, data, type Schemas } from "../api/client";
import { allPages } from "../api/queries";

export type Project = Schemas["Project"];
export type Role = NonNullable<Project["role"]>;

// Many components ask for these as they mount.
const staleTime = 10_000;

export const meQuery = queryOptions({ queryKey: ["me"], queryFn: () => data(api.GET("/api/v1/me/")), staleTime });

export const projectsQuery = queryOptions({
  queryKey: ["projects"],
  queryFn: () => allPages(api.GET("/api/v1/projects/")),
  staleTime,
});

export const CONTRIBUTORS: Role[] = ["admin", "reviewer", "reader"];

export const ProjectContext = createContext<Project | undefined>(undefined);

/** The open project. `path` fills the API's `{project_id}`, and `href("studies")` is the address of one of its pages. */
export function useProject() {
  const project = use(ProjectContext);
  if (!project) throw new Error("useProject needs a page of a project.");
  return {
    ...project,
    isAdmin: project.role === "admin",
    path: { project_id: project.id },
    href: (page: string) => `/projects/${project.id}/${page}`,
  };
}
