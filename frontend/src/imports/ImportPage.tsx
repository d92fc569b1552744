import { Anchor, Badge, Button, Code, Group, SimpleGrid, Table, Text, Title } from "@mantine/core";
import {
  type Icon,
  IconDatabaseSearch,
  IconFileSpreadsheet,
  IconMicrophone,
  IconShieldLock,
} from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api } from "../api/client";
import { useCursorList } from "../api/queries";
import { formatBytes, formatCount, formatDateTime, formatPercent } from "../shell/format";
import { type Job, useJobEnded, useJobs } from "../shell/jobs";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { Listed } from "../shell/states";
import { TableCard } from "../shell/TableCard";
import { FileDrop } from "./FileDrop";
import { countedOutcomes, readingsOf } from "./outcomes";
import { UPLOADS, type Upload, useTransfer } from "./transfers";

function Hint({ icon: Glyph, title, children }: { icon: Icon; title: string; children: ReactNode }) {
  return (
    <div>
      <Group gap={8} mb={4}>
        <Glyph size={17} stroke={1.6} color="var(--mantine-color-accent-4)" />
        <Text size="sm" fw={550}>
          {title}
        </Text>
      </Group>
      <Text size="xs" c="dimmed" lh={1.6}>
        {children}
      </Text>
    </div>
  );
}

function Status({ upload, job }: { upload: Upload; job?: Job }) {
  const transfer = useTransfer(upload.id);
  if (upload.state === "open") {
    if (!transfer || transfer.state === "stopped") return <Badge color="yellow">Interrupted</Badge>;
    return <Badge>Uploading {formatPercent(transfer.sentBytes / (upload.size || 1))}</Badge>;
  }
  if (job?.status === "failed") return <Badge color="red">Failed</Badge>;
  if (job?.status === "running") return <Badge>Importing {formatPercent(job.progress)}</Badge>;
  const readings = readingsOf(job).length;
  if (readings) return <Badge color="teal">{formatCount(readings, "reading")}</Badge>;
  if (!upload.counts) return upload.state === "queued" && <Badge color="gray">Waiting</Badge>;
  return countedOutcomes(upload.counts).map(({ outcome, count, label, color }) => (
    <Badge key={outcome} color={color}>
      {count.toLocaleString("en")} {label.toLowerCase()}
    </Badge>
  ));
}

export default function ImportPage() {
  const { id, path } = useProject();
  const list = useCursorList([id, "uploads", "pages"], () =>
    api.GET(UPLOADS, { params: { path, query: { limit: 20 } } }),
  );
  const jobs = useJobs({ kind: "import" });
  useJobEnded((job) => job.kind === "import" && list.refetch({ cancelRefetch: false }));
  return (
    <>
      <PageHeader title="Import" description="Bring in studies, reference masks and boxes, or a recorded reading.">
        <Button component={Link} to="archive" variant="default" leftSection={<IconDatabaseSearch size={16} />}>
          Search an archive
        </Button>
      </PageHeader>
      <FileDrop title="Drop files or folders here">
        DICOM, NIfTI, PNG and JPEG, loose or zipped, just as the archive gave them. A bad file does not spoil the rest,
        and importing twice adds nothing.
      </FileDrop>
      <SimpleGrid cols={{ base: 1, md: 3 }} spacing="xl" my="xl">
        <Hint icon={IconShieldLock} title="Identity is removed">
          Names, ids and dates go before anything is stored, and each patient gets one pseudonym. Images that may have
          text burned in are held for you to check.
        </Hint>
        <Hint icon={IconFileSpreadsheet} title="Pictures and NIfTI need a manifest">
          Add a CSV with the columns <Code>file</Code> and <Code>patient</Code>, so that one patient's images stay
          together. Masks named like <Code>scan_mask.png</Code> attach by themselves.
        </Hint>
        <Hint icon={IconMicrophone} title="Recorded readings">
          Drop the folder that holds <Code>recording.json</Code>, with its images inside. It is transcribed and labelled
          straight away.
        </Hint>
      </SimpleGrid>
      <Listed list={list} empty={null}>
        {(uploads) => (
          <>
            <Title order={2} mb="sm">
              Earlier imports
            </Title>
            <TableCard columns={["Started", "Contents", "Result"]}>
              {uploads.map((upload) => (
                <Table.Tr key={upload.id}>
                  <Table.Td>
                    <Anchor component={Link} to={upload.id} size="sm">
                      {formatDateTime(upload.created_at)}
                    </Anchor>
                  </Table.Td>
                  <Table.Td c="dimmed">
                    {upload.size
                      ? `${formatCount(upload.file_count, "file")}, ${formatBytes(upload.size)}`
                      : "From an archive"}
                  </Table.Td>
                  <Table.Td>
                    <Group gap={6}>
                      <Status upload={upload} job={jobs.find(({ subject }) => subject === upload.id)} />
                    </Group>
                  </Table.Td>
                </Table.Tr>
              ))}
            </TableCard>
          </>
        )}
      </Listed>
    </>
  );
}
