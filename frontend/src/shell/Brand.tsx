import { Card, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import logo from "./logo.svg";

export function Brand({ size = 26 }: { size?: number }) {
  return (
    <Group gap={size * 0.36} wrap="nowrap">
      <img src={logo} width={size} height={size} alt="" />
      <Text fw={620} fz={size * 0.62} lts={-0.2} data-wide>
        Gazemark
      </Text>
    </Group>
  );
}

export function ResearchNotice() {
  return (
    <Text fz={11} c="dimmed">
      For research, not a medical device.
    </Text>
  );
}

/** The frame of pages outside any project. */
export function Lobby({ children }: { children: ReactNode }) {
  return (
    <Stack component="main" align="center" justify="center" mih="100dvh" gap="xl" p="md">
      <Brand size={38} />
      <Card w="100%" maw={480} padding="xl">
        {children}
      </Card>
      <ResearchNotice />
    </Stack>
  );
}
