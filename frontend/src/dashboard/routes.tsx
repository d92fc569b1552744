import { IconChartBar } from "@tabler/icons-react";
import type { Page } from "../shell/pages";

export const pages: Page[] = [
  {
    path: "dashboard",
    title: "Dashboard",
    load: () => import("./DashboardPage"),
    roles: ["admin", "reviewer"],
    nav: { section: "Project", order: 65, icon: IconChartBar },
  },
];
