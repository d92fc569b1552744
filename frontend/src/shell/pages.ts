import type { Icon } from "@tabler/icons-react";
import type { ComponentType } from "react";
import type { Role } from "./session";

export const SECTIONS = ["Read", "Data", "Project"] as const;

/** A page of a project. Each feature exports `pages: Page[]` from its own `routes.tsx`. */
export interface Page {
  /** Below `/projects/:projectId/`, as in `studies/:studyId`. */
  path: string;
  title: string;
  load: () => Promise<{ default: ComponentType }>;
  /** Who may open it; every member if left out. The server enforces access, and this only spares a refusal. */
  roles?: Role[];
  /** `padded` (the default) scrolls; `fill` takes the height beside the navigation; `fullScreen` has no navigation. */
  layout?: "padded" | "fill" | "fullScreen";
  nav?: { section: (typeof SECTIONS)[number]; order: number; icon: Icon };
}

const features = import.meta.glob<Page[]>("../*/routes.tsx", { eager: true, import: "pages" });

export const PAGES = Object.values(features).flat();

export function mayOpen(page: Page, role: Role): boolean {
  return page.roles?.includes(role) ?? true;
}

export function navigationFor(role: Role) {
  return PAGES.flatMap((page) => (page.nav && mayOpen(page, role) ? [{ ...page, ...page.nav }] : [])).sort(
    (a, b) => a.order - b.order,
  );
}
