import { IconPhotoScan } from "@tabler/icons-react";
import type { Page } from "../shell/pages";

export const pages: Page[] = [
  {
    path: "studies",
    title: "Studies",
    load: () => import("./StudiesPage"),
    nav: { section: "Data", order: 40, icon: IconPhotoScan },
  },
  { path: "studies/held", title: "Held images", load: () => import("./HeldPage"), roles: ["admin"], layout: "fill" },
  { path: "studies/look-up", title: "Look up pseudonyms", load: () => import("./LookUpPage"), roles: ["admin"] },
  { path: "studies/:studyId", title: "Study", load: () => import("./StudyPage"), layout: "fill" },
];
