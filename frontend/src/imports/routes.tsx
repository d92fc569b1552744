import { IconUpload } from "@tabler/icons-react";
import type { Page } from "../shell/pages";

export const pages: Page[] = [
  {
    path: "import",
    title: "Import",
    load: () => import("./ImportPage"),
    roles: ["admin"],
    nav: { section: "Data", order: 50, icon: IconUpload },
  },
  { path: "import/archive", title: "Search an archive", load: () => import("./ArchivePage"), roles: ["admin"] },
  { path: "import/:uploadId", title: "Import", load: () => import("./UploadPage"), roles: ["admin"] },
];
