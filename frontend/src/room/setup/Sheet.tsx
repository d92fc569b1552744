import { Box, Card, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { ResearchNotice } from "../../shell/Brand";

/** The card in the middle of a window that is not recording. */
export function Sheet({ children }: { children: ReactNode }) {
  return (
    <Box flex={1} display="flex" p="md" style={{ overflow: "auto" }}>
      <Stack m="auto" w="100%" maw={660} align="center" gap="sm">
        <Card w="100%" padding="xl">
          {children}
        </Card>
        <ResearchNotice />
      </Stack>
    </Box>
  );
}
