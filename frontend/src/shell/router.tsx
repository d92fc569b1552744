import { Anchor } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { IconLock, IconMapQuestion } from "@tabler/icons-react";
import type { ComponentType } from "react";
import { createBrowserRouter, Navigate, type RouteObject, useRouteError } from "react-router";
import { ProjectPicker } from "../projects/ProjectPicker";
import { ProjectLayout } from "./ProjectLayout";
import { mayOpen, navigationFor, PAGES, type Page } from "./pages";
import { SignedIn, SignIn } from "./SignIn";
import { useProject } from "./session";
import { EmptyState, ErrorState, LoadingState } from "./states";

function Crashed() {
  const error = useRouteError();
  return (
    <ErrorState
      error={error instanceof Error ? error : new Error("The page failed.")}
      retry={() => location.reload()}
    />
  );
}

function NotFound() {
  return (
    <EmptyState icon={IconMapQuestion} title="No such page" action={<Anchor href="/">Go to your projects</Anchor>}>
      The address may be mistyped or out of date.
    </EmptyState>
  );
}

function FirstPage() {
  const { role, isAdmin } = useProject();
  // An admin's own worklist is mostly empty, while Review shows what is waiting or says how to begin.
  return <Navigate to={isAdmin ? "review" : navigationFor(role)[0].path} replace />;
}

function Guarded({ page, Content }: { page: Page; Content: ComponentType }) {
  const project = useProject();
  useDocumentTitle(`${page.title} · ${project.name} · Gazemark`);
  if (mayOpen(page, project.role)) return <Content />;
  return (
    <EmptyState icon={IconLock} title="Not open to your role">
      An admin of this project can change your role.
    </EmptyState>
  );
}

function routeFor(page: Page): RouteObject {
  return {
    path: page.path,
    handle: page,
    ErrorBoundary: Crashed,
    lazy: async () => ({ element: <Guarded page={page} Content={(await page.load()).default} /> }),
  };
}

export const router = createBrowserRouter([
  { path: "/sign-in", Component: SignIn },
  {
    Component: SignedIn,
    ErrorBoundary: Crashed,
    HydrateFallback: () => <LoadingState />,
    children: [
      { index: true, element: <ProjectPicker resume /> },
      { path: "projects", Component: ProjectPicker },
      {
        path: "projects/:projectId",
        Component: ProjectLayout,
        children: [{ index: true, Component: FirstPage }, ...PAGES.map(routeFor), { path: "*", Component: NotFound }],
      },
      { path: "*", Component: NotFound },
    ],
  },
]);
