import { IconPackageExport, IconStack2 } from "@tabler/icons-react";
import type { Page } from "../shell/pages";

const roles: Page["roles"] = ["admin", "reviewer", "read_only"];

export const pages: Page[] = [
  {
    path: "datasets",
    title: "Datasets",
    load: () => import("./DatasetsPage"),
    roles,
    nav: { section: "Data", order: 60, icon: IconStack2 },
  },
  { path: "datasets/:versionId", title: "Dataset version", load: () => import("./VersionPage"), roles },
  {
    path: "exports",
    title: "Exports",
    load: () => import("./ExportsPage"),
    roles,
    nav: { section: "Data", order: 62, icon: IconPackageExport },
  },
];
