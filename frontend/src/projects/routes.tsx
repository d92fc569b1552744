import { IconActivity, IconKey, IconSettings, IconUsers } from "@tabler/icons-react";
import type { Page } from "../shell/pages";
import { CONTRIBUTORS } from "../shell/session";

export const pages: Page[] = [
  {
    path: "activity",
    title: "Activity",
    load: () => import("./ActivityPage"),
    roles: CONTRIBUTORS,
    nav: { section: "Project", order: 70, icon: IconActivity },
  },
  {
    path: "members",
    title: "Members",
    load: () => import("./MembersPage"),
    roles: ["admin"],
    nav: { section: "Project", order: 80, icon: IconUsers },
  },
  {
    path: "tokens",
    title: "API tokens",
    load: () => import("./TokensPage"),
    roles: ["admin", "reviewer", "read_only"],
    nav: { section: "Project", order: 95, icon: IconKey },
  },
  {
    path: "settings",
    title: "Settings",
    load: () => import("./SettingsPage"),
    roles: ["admin"],
    nav: { section: "Project", order: 99, icon: IconSettings },
  },
];
