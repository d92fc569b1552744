import { IconClipboardList, IconListCheck } from "@tabler/icons-react";
import type { Page } from "../shell/pages";
import type { Role } from "../shell/session";

const READERS: Role[] = ["admin", "reader"];

export const pages: Page[] = [
  {
    path: "worklist",
    title: "Worklist",
    load: () => import("./WorklistPage"),
    roles: READERS,
    nav: { section: "Read", order: 10, icon: IconListCheck },
  },
  {
    path: "room/:assignmentId",
    title: "Reading room",
    load: () => import("./reading/RoomPage"),
    roles: READERS,
    layout: "fullScreen",
  },
  {
    path: "room/screens/:number",
    title: "Second screen",
    load: () => import("./reading/ScreenPage"),
    roles: READERS,
    layout: "fullScreen",
  },
  {
    path: "assignments",
    title: "Assignments",
    load: () => import("./assignments/AssignmentsPage"),
    roles: ["admin"],
    nav: { section: "Project", order: 75, icon: IconClipboardList },
  },
  {
    path: "assignments/:worklistId",
    title: "Assignments",
    load: () => import("./assignments/ProgressPage"),
    roles: ["admin"],
  },
  {
    path: "readings/:readingId/watch",
    title: "Watch",
    load: () => import("./watch/WatchPage"),
    roles: ["admin"],
    layout: "fill",
  },
];
