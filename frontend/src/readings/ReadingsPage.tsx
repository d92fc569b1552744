import { Anchor, Badge, Button, Table } from "@mantine/core";
import { IconMicrophone } from "@tabler/icons-react";
import { Link } from "react-router";
import { api, type Schemas } from "../api/client";
import { useCursorList } from "../api/queries";
import { formatAgo, formatDuration, formatName, formatPercent } from "../shell/format";
import { isUnfinished, type Job, useJobEnded, useJobs, useKnownJobs } from "../shell/jobs";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { EmptyState, Listed } from "../shell/states";
import { TableCard } from "../shell/TableCard";

function State({ reading, jobs }: { reading: Schemas["Reading"]; jobs: Job[] }) {
  if (reading.status === "recording") return <Badge color="red">Recording</Badge>;
  if (reading.status === "paused") return <Badge color="gray">Paused</Badge>;
  if (jobs.some((job) => job.status === "failed")) return <Badge color="red">Failed</Badge>;
  const working = jobs.find(isUnfinished);
  if (!working) return <Badge color="teal">Processed</Badge>;
  return (
    <Badge color="accent">
      {working.status === "queued" ? "Waiting" : `${working.title}: ${formatPercent(working.progress)}`}
    </Badge>
  );
}

export default function ReadingsPage() {
  const { id, path, href, isAdmin } = useProject();
  const list = useCursorList([id, "readings"], () =>
    api.GET("/api/v1/projects/{project_id}/readings/", { params: { path } }),
  );
  useJobs({ status: "queued" });
  useJobs({ status: "running" });
  useJobs({ status: "failed" });
  const jobs = useKnownJobs();
  useJobEnded(({ kind }) => (kind === "import" || kind === "demo") && list.refetch());
  const importing = isAdmin && (
    <Button component={Link} to={href("import")}>
      Import a recording
    </Button>
  );
  const empty = (
    <EmptyState icon={IconMicrophone} title="No readings yet">
      A reading is someone's gaze and dictation over one or more studies. Record one from the worklist, or import a
      recording folder.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Readings" description="Recorded gaze and dictation, and how far their labels have come.">
        {importing}
      </PageHeader>
      <Listed list={list} empty={empty}>
        {(readings) => (
          <TableCard columns={["Reading", "Reader", "Gaze", "Length", "State", "Added"]}>
            {readings.map((reading) => (
              <Table.Tr key={reading.id}>
                <Table.Td>
                  <Anchor component={Link} to={href(`readings/${reading.id}`)} inherit fw={550}>
                    {reading.name}
                  </Anchor>
                  {reading.simulated && (
                    <Badge color="gray" ml="xs">
                      Simulated
                    </Badge>
                  )}
                </Table.Td>
                <Table.Td c={reading.reader ? undefined : "dimmed"}>{reading.reader?.name ?? "Not named"}</Table.Td>
                <Table.Td>{formatName(reading.gaze_source)}</Table.Td>
                <Table.Td>{formatDuration(reading.duration)}</Table.Td>
                <Table.Td>
                  <State reading={reading} jobs={jobs.filter((job) => job.subject === reading.id)} />
                </Table.Td>
                <Table.Td c="dimmed">{formatAgo(reading.created_at)}</Table.Td>
              </Table.Tr>
            ))}
          </TableCard>
        )}
      </Listed>
    </>
  );
}
