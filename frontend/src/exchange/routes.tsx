import { IconTableImport, IconWebhook } from "@tabler/icons-react";
import type { Page } from "../shell/pages";

export const pages: Page[] = [
  {
    path: "import-labels",
    title: "Import labels",
    load: () => import("./ImportLabelsPage"),
    roles: ["admin", "reviewer"],
    nav: { section: "Data", order: 52, icon: IconTableImport },
  },
  {
    path: "webhooks",
    title: "Webhooks",
    load: () => import("./WebhooksPage"),
    roles: ["admin"],
    nav: { section: "Project", order: 96, icon: IconWebhook },
  },
];
