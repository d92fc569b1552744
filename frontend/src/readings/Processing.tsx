import { Button, Group, Stack, Text, Title, Tooltip } from "@mantine/core";
import { IconRefresh } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { api, data } from "../api/client";
import { formatCount } from "../shell/format";
import { JobProgress } from "../shell/JobProgress";
import { isUnfinished, type Job, learnJobs, useJobs } from "../shell/jobs";
import { useProject } from "../shell/session";

const STAGES = ["transcribe", "fuse", "attention"];

function outcome({ status, result }: Job): string | undefined {
  const { labels, unplaced, regions } = (status === "succeeded" && result ? result : {}) as Record<string, number>;
  if (labels !== undefined) return formatCount(labels, "label") + (unplaced ? `, ${unplaced} unplaced` : "");
  return regions === undefined ? undefined : formatCount(regions, "region");
}

/** The stages that make a reading's labels, live. */
export function Processing({ readingId }: { readingId: string }) {
  const { path, role } = useProject();
  const jobs = useJobs({ subject: readingId });
  const stages = STAGES.flatMap((kind) => jobs.filter((job) => job.kind === kind));
  const again = useMutation({
    mutationFn: () =>
      data(
        api.POST("/api/v1/projects/{project_id}/readings/{reading_id}/process/", {
          params: { path: { ...path, reading_id: readingId } },
        }),
      ),
    onSuccess: (job) => learnJobs([job]),
  });
  return (
    <Stack gap="sm">
      <Group justify="space-between">
        <Title order={2} size="h3">
          Processing
        </Title>
        {role !== "reader" && (
          <Tooltip label="With the present settings and the reviewers' corrections. Decisions are kept.">
            <Button
              size="compact-sm"
              variant="subtle"
              color="gray"
              leftSection={<IconRefresh size={14} />}
              disabled={stages.some(isUnfinished)}
              onClick={() => again.mutate()}
            >
              Process again
            </Button>
          </Tooltip>
        )}
      </Group>
      {stages.map((job) => (
        <JobProgress key={job.id} job={job} detail={outcome(job)} />
      ))}
      {stages.length === 0 && (
        <Text size="sm" c="dimmed">
          Nothing has been processed yet.
        </Text>
      )}
    </Stack>
  );
}
