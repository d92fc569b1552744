import { Anchor } from "@mantine/core";
import { IconFolderQuestion } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link, Outlet, useMatches, useNavigation, useParams } from "react-router";
import { Lobby } from "./Brand";
import { useJobSocket } from "./jobs";
import type { Page } from "./pages";
import { Sidebar } from "./Sidebar";
import { ProjectContext, projectsQuery, useProject } from "./session";
import classes from "./shell.module.css";
import { EmptyState, Loaded } from "./states";

export const LAST_PROJECT_KEY = "gazemark:last-project";

function Frame() {
  const { id } = useProject();
  const layout = (useMatches().at(-1)?.handle as Page | undefined)?.layout ?? "padded";
  const loading = useNavigation().state === "loading";
  useJobSocket();
  useEffect(() => localStorage.setItem(LAST_PROJECT_KEY, id), [id]);
  return (
    <div className={classes.frame} data-loading={loading || undefined}>
      {layout !== "fullScreen" && <Sidebar narrow={layout === "fill"} />}
      <main className={classes.main} data-layout={layout}>
        <div>
          <Outlet />
        </div>
      </main>
    </div>
  );
}

export function ProjectLayout() {
  const { projectId } = useParams();
  return (
    <Loaded query={useQuery(projectsQuery)}>
      {(projects) => {
        const project = projects.find(({ id }) => id === projectId);
        if (!project) return <NoSuchProject />;
        return (
          <ProjectContext value={project} key={project.id}>
            <Frame />
          </ProjectContext>
        );
      }}
    </Loaded>
  );
}

function NoSuchProject() {
  const action = (
    <Anchor component={Link} to="/projects">
      Go to your projects
    </Anchor>
  );
  return (
    <Lobby>
      <EmptyState icon={IconFolderQuestion} title="Project not found" action={action}>
        It does not exist, or you are not a member of it.
      </EmptyState>
    </Lobby>
  );
}
