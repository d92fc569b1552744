import { IconMicrophone } from "@tabler/icons-react";
import type { Page } from "../shell/pages";
import { CONTRIBUTORS } from "../shell/session";

export const pages: Page[] = [
  {
    path: "readings",
    title: "Readings",
    load: () => import("./ReadingsPage"),
    roles: CONTRIBUTORS,
    nav: { section: "Read", order: 30, icon: IconMicrophone },
  },
  { path: "readings/:readingId", title: "Reading", load: () => import("./ReadingPage"), roles: CONTRIBUTORS },
];
