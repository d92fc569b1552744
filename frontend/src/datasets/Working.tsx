import { Box, Progress, Text } from "@mantine/core";
import type { Export, Version } from "./queries";

/** The state of a version or an export that is not ready. */
export function Working({ item }: { item: Version | Export }) {
  if (item.status === "failed") {
    return (
      <Text size="sm" c="red.3" role="alert">
        {item.error}
      </Text>
    );
  }
  return (
    <Box maw={360}>
      <Progress value={item.progress * 100} size="sm" color="accent.5" transitionDuration={300} aria-label="Progress" />
      <Text size="xs" c="dimmed" mt={4} truncate>
        {item.status === "queued" ? "Waiting" : item.message || "Working"}
      </Text>
    </Box>
  );
}
