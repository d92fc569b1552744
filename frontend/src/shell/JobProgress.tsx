import { Box, Button, Group, Loader, Progress, Text } from "@mantine/core";
import { IconAlertCircle, IconCircleCheck, IconClock, IconRefresh } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, data } from "../api/client";
import { formatDuration, formatPercent } from "./format";
import { type Job, learnJobs } from "./jobs";
import { useProject } from "./session";

const ICONS: Record<Job["status"], ReactNode> = {
  queued: <IconClock size={18} color="var(--mantine-color-dimmed)" />,
  running: <Loader size={18} color="accent.4" />,
  succeeded: <IconCircleCheck size={18} color="var(--mantine-color-teal-4)" />,
  failed: <IconAlertCircle size={18} color="var(--mantine-color-red-4)" />,
};

function statusOf({ status, progress, started_at, finished_at }: Job): string {
  if (status === "queued") return "Waiting";
  if (status === "running") return formatPercent(progress);
  if (status === "failed") return "Failed";
  if (!started_at || !finished_at) return "Done";
  return `Done in ${formatDuration((Date.parse(finished_at) - Date.parse(started_at)) / 1000)}`;
}

/** One job from `useJob` or `useJobs`: its progress, or why it failed and a way to run it again. */
export function JobProgress({ job, detail }: { job: Job; detail?: ReactNode }) {
  const { path } = useProject();
  const retry = useMutation({
    mutationFn: () =>
      data(api.POST("/api/v1/projects/{project_id}/jobs/{id}/retry/", { params: { path: { ...path, id: job.id } } })),
    onSuccess: (queued) => learnJobs([queued]),
  });
  return (
    <Group wrap="nowrap" align="flex-start" gap="sm" data-job={job.kind} data-status={job.status}>
      <Box display="flex" mt={1}>
        {ICONS[job.status]}
      </Box>
      <Box flex={1} miw={0}>
        <Group gap="xs" align="baseline">
          <Text size="sm" fw={550}>
            {job.title}
          </Text>
          <Text size="xs" c="dimmed" flex={1}>
            {detail}
          </Text>
          <Text size="xs" c="dimmed">
            {statusOf(job)}
          </Text>
        </Group>
        {job.status === "running" && (
          <>
            <Progress
              value={job.progress * 100}
              size="sm"
              color="accent.5"
              my={6}
              transitionDuration={300}
              aria-label={job.title}
            />
            <Text size="xs" c="dimmed" truncate>
              {job.message || "Working"}
            </Text>
          </>
        )}
        {job.status === "failed" && (
          <Group mt={4} wrap="nowrap" align="flex-start">
            <Text
              size="sm"
              c="red.3"
              flex={1}
              role="alert"
              style={{ whiteSpace: "pre-line", overflowWrap: "anywhere" }}
            >
              {job.error}
            </Text>
            {job.can_retry && (
              <Button
                size="compact-sm"
                variant="default"
                leftSection={<IconRefresh size={14} />}
                loading={retry.isPending}
                onClick={() => retry.mutate()}
              >
                Retry
              </Button>
            )}
          </Group>
        )}
      </Box>
    </Group>
  );
}
