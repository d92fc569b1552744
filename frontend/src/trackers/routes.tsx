import { IconEyeSearch } from "@tabler/icons-react";
import type { Page } from "../shell/pages";

export const pages: Page[] = [
  {
    path: "tracker-files",
    title: "Tracker files",
    load: () => import("./TrackerFilesPage"),
    roles: ["admin"],
    nav: { section: "Data", order: 55, icon: IconEyeSearch },
  },
];
