import { Alert, Badge, Button, Card, Group, Loader, Progress, Stack, Text, Title } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams } from "react-router";
import { formatBytes, formatCount, formatDateTime, formatDuration } from "../shell/format";
import { JobProgress } from "../shell/JobProgress";
import { useJob, useJobEnded, useJobs } from "../shell/jobs";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { Loaded } from "../shell/states";
import { Notices } from "../studies/Notices";
import { refreshStudies } from "../studies/queries";
import { FileDrop } from "./FileDrop";
import { type ImportedReading, readingsOf } from "./outcomes";
import { Report } from "./Report";
import { cancelUpload, fetchUpload, storedBytes, type Upload, useTransfer, withFileNames } from "./transfers";

function Sending({ upload }: { upload: Upload }) {
  const { id, href } = useProject();
  const navigate = useNavigate();
  const transfer = useTransfer(upload.id);
  const cancel = useMutation({
    mutationFn: () => cancelUpload(id, upload.id),
    onSuccess: () => navigate(href("import")),
  });
  const stopped = !transfer || transfer.state === "stopped";
  const sent = transfer?.sentBytes ?? storedBytes(upload);
  const rate = transfer?.state === "sending" && transfer.bytesPerSecond;
  const title =
    transfer?.state === "reconnecting" ? "The connection is lost. The upload goes on when it is back." : "Uploading";
  return (
    <Stack>
      <Card>
        <Group justify="space-between">
          <Text size="sm" fw={550}>
            {stopped ? "The upload was interrupted" : title}
          </Text>
          <Button size="compact-sm" variant="default" loading={cancel.isPending} onClick={() => cancel.mutate()}>
            Cancel upload
          </Button>
        </Group>
        <Progress
          value={(100 * sent) / (upload.size || 1)}
          my="xs"
          color={stopped ? "gray" : "accent.5"}
          transitionDuration={300}
          aria-label="Upload"
        />
        <Text size="xs" c="dimmed">
          {formatBytes(sent)} of {formatBytes(upload.size)}
          {rate && ` · ${formatBytes(rate)}/s · about ${formatDuration((upload.size - sent) / rate)} left`}
        </Text>
      </Card>
      {transfer?.error && <Alert color="red">{transfer.error}</Alert>}
      {stopped && <FileDrop title="Drop the same files again">Only the part that is missing will be sent.</FileDrop>}
    </Stack>
  );
}

function ReadingCard({ reading }: { reading: ImportedReading }) {
  const { href } = useProject();
  const stages = useJobs({ subject: reading.id }).toReversed();
  return (
    <Card mb="md">
      <Stack>
        <Group gap="xs">
          <Title order={2}>{reading.name}</Title>
          {!reading.is_new && <Badge color="gray">Already here</Badge>}
          <Button component={Link} to={href(`readings/${reading.id}`)} ml="auto">
            Open the reading
          </Button>
        </Group>
        {stages.map((job) => (
          <JobProgress key={job.id} job={job} />
        ))}
      </Stack>
    </Card>
  );
}

function Importing({ upload }: { upload: Upload }) {
  const job = useJob(upload.job);
  const { counts } = upload;
  const added =
    counts &&
    `${formatCount(counts.new_studies, "new study", "new studies")}, ${formatCount(counts.new_series, "new series", "new series")}`;
  return (
    <>
      <Card mb="md">
        {job ? (
          <JobProgress job={{ ...job, error: withFileNames(job.error, upload.id) }} detail={added} />
        ) : (
          <Loader size={18} color="dark.2" />
        )}
      </Card>
      {readingsOf(job).map((reading) => (
        <ReadingCard key={reading.id} reading={reading} />
      ))}
      {counts && <Notices />}
      {counts && <Report uploadId={upload.id} counts={counts} />}
    </>
  );
}

export default function UploadPage() {
  const uploadId = useParams().uploadId as string;
  const { id, href } = useProject();
  const query = useQuery({ queryKey: [id, "uploads", uploadId], queryFn: () => fetchUpload(id, uploadId) });
  useJobEnded((job) => job.subject === uploadId && Promise.all([query.refetch(), refreshStudies(id)]));
  return (
    <Loaded query={query}>
      {(upload) => (
        <>
          <PageHeader
            title={upload.size ? `Import of ${formatCount(upload.file_count, "file")}` : "Import from an archive"}
            description={formatDateTime(upload.created_at)}
            back={{ to: href("import"), label: "Import" }}
          >
            {upload.state === "ended" && (
              <Button component={Link} to={href("import")} variant="default">
                Import more
              </Button>
            )}
            {upload.counts && (
              <Button component={Link} to={href("studies")}>
                Go to studies
              </Button>
            )}
          </PageHeader>
          {upload.state === "open" ? <Sending upload={upload} /> : <Importing upload={upload} />}
        </>
      )}
    </Loaded>
  );
}
