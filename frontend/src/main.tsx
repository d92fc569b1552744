import "@fontsource-variable/inter/wght.css";
import "@mantine/core/styles.css";
import "@mantine/dropzone/styles.css";
import "@mantine/notifications/styles.css";
import "./shell/theme.css";

import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { RouterProvider } from "react-router/dom";
import { queryClient } from "./api/queries";
import { router } from "./shell/router";
import { Shortcuts } from "./shell/shortcuts";
import { theme, tints } from "./shell/theme";

createRoot(document.getElementById("root") as HTMLElement).render(
  <MantineProvider theme={theme} cssVariablesResolver={tints} forceColorScheme="dark">
    <QueryClientProvider client={queryClient}>
      <Notifications position="bottom-right" limit={4} />
      <Shortcuts />
      <RouterProvider router={router} />
    </QueryClientProvider>
  </MantineProvider>,
);
