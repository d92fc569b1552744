import { IconChecks, IconTargetArrow } from "@tabler/icons-react";
import type { Page } from "../shell/pages";

export const pages: Page[] = [
  {
    path: "review",
    title: "Review",
    load: () => import("./ReviewPage"),
    roles: ["admin", "reviewer"],
    layout: "fill",
    nav: { section: "Read", order: 20, icon: IconChecks },
  },
  {
    path: "labelling",
    title: "Labelling",
    load: () => import("./LabellingPage"),
    roles: ["admin"],
    nav: { section: "Project", order: 87, icon: IconTargetArrow },
  },
];
