import { Button, Group, Loader, Select, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api, data } from "../../api/client";
import { Copyable } from "../../shell/Copyable";
import { useProject } from "../../shell/session";
import type { PanelProps } from "./source";

const TRACKERS = [
  { value: "gazepoint", label: "Gazepoint" },
  { value: "tobii", label: "Tobii Pro" },
  { value: "pupil", label: "Pupil Labs" },
  { value: "lsl", label: "Lab Streaming Layer" },
];

export function PairingPanel({ screen, device }: PanelProps) {
  const { path } = useProject();
  const [tracker, setTracker] = useState<string | null>(TRACKERS[0].value);
  const pairing = useMutation({
    mutationFn: () => data(api.POST("/api/v1/projects/{project_id}/pairings/", { params: { path }, body: { screen } })),
  });
  const { data: offer, reset } = pairing;
  useEffect(() => {
    if (!offer) return;
    const expiry = setTimeout(reset, device ? 0 : offer.seconds * 1000);
    return () => clearTimeout(expiry);
  }, [offer, device, reset]);

  if (device) {
    return (
      <Text size="sm" c="dimmed">
        Connected: {device}
      </Text>
    );
  }
  if (!offer) {
    return (
      <Group justify="space-between">
        <Text size="sm" c="dimmed">
          No bridge is sending gaze for this screen.
        </Text>
        <Button size="xs" variant="default" loading={pairing.isPending} onClick={() => pairing.mutate()}>
          Pair a tracker
        </Button>
      </Group>
    );
  }
  return (
    <Stack gap={6}>
      <Group justify="space-between">
        <Select size="xs" aria-label="Tracker" data={TRACKERS} value={tracker} onChange={setTracker} />
        <Text ff="monospace" fw={600} size="lg" data-testid="pairing-code">
          {offer.code}
        </Text>
      </Group>
      <Copyable text={`gazemark-bridge ${tracker} --server ${location.origin} --code ${offer.code}`} />
      <Group gap="xs">
        <Loader size={12} color="dark.2" />
        <Text size="xs" c="dimmed">
          Run this on the tracker's computer. The code works once, for {Math.round(offer.seconds / 60)} minutes.
        </Text>
      </Group>
    </Stack>
  );
}
