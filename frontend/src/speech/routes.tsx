import { IconVocabulary } from "@tabler/icons-react";
import type { Page } from "../shell/pages";

export const pages: Page[] = [
  {
    path: "speech",
    title: "Speech",
    load: () => import("./SpeechPage"),
    roles: ["admin"],
    nav: { section: "Project", order: 85, icon: IconVocabulary },
  },
];
