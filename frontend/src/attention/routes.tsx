import { IconChartDots3 } from "@tabler/icons-react";
import type { Page } from "../shell/pages";
import { CONTRIBUTORS } from "../shell/session";

export const pages: Page[] = [
  {
    path: "attention",
    title: "Attention",
    load: () => import("./ComparisonPage"),
    roles: ["admin", "reviewer"],
    nav: { section: "Read", order: 35, icon: IconChartDots3 },
  },
  {
    path: "readings/:readingId/attention",
    title: "Attention",
    load: () => import("./AttentionPage"),
    roles: CONTRIBUTORS,
  },
  {
    path: "readings/:readingId/replay",
    title: "Replay",
    load: () => import("./replay/ReplayPage"),
    roles: CONTRIBUTORS,
    layout: "fill",
  },
];
