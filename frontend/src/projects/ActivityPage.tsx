import { Anchor, Box, Card, Divider, SegmentedControl } from "@mantine/core";
import { IconActivity } from "@tabler/icons-react";
import { Fragment, useEffect, useState } from "react";
import { Link } from "react-router";
import { api } from "../api/client";
import { useCursorList } from "../api/queries";
import { formatAgo } from "../shell/format";
import { JobProgress } from "../shell/JobProgress";
import { type Job, learnJobs, useKnownJobs } from "../shell/jobs";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { EmptyState, Loaded, LoadMore } from "../shell/states";

const FILTERS = [
  { value: "all", label: "All" },
  { value: "running", label: "Running" },
  { value: "failed", label: "Failed" },
] as const;

const READING_STAGES = ["transcribe", "fuse", "attention"];

/** When a job ran, and the way to what it worked on. */
function Origin({ job }: { job: Job }) {
  const { href, isAdmin } = useProject();
  const link = (page: string, text: string) => (
    <Anchor component={Link} to={href(`${page}/${job.subject}`)} inherit ml="xs">
      {text}
    </Anchor>
  );
  return (
    <>
      {formatAgo(job.started_at ?? job.created_at)}
      {job.kind === "import" && isAdmin && link("import", "Report")}
      {READING_STAGES.includes(job.kind) && link("readings", "Reading")}
    </>
  );
}

export default function ActivityPage() {
  const { id, path } = useProject();
  const [filter, setFilter] = useState<(typeof FILTERS)[number]["value"]>("all");
  const status = filter === "all" ? undefined : filter;
  const list = useCursorList([id, "jobs", "pages", status], () =>
    api.GET("/api/v1/projects/{project_id}/jobs/", { params: { path, query: { status } } }),
  );
  useEffect(() => void learnJobs(list.items), [list.items]);
  const jobs = useKnownJobs().filter((job) => !status || job.status === status);
  return (
    <>
      <PageHeader
        title="Activity"
        description="Work that the server does in the background. It goes on when you leave."
      >
        <SegmentedControl size="xs" data={[...FILTERS]} value={filter} onChange={setFilter} />
      </PageHeader>
      <Loaded query={list}>
        {() =>
          jobs.length === 0 ? (
            <EmptyState icon={IconActivity} title={status ? `No ${status} jobs` : "No activity yet"}>
              Imports, transcriptions and labelling appear here as they run.
            </EmptyState>
          ) : (
            <Card padding={0}>
              {jobs.map((job, index) => (
                <Fragment key={job.id}>
                  {index > 0 && <Divider />}
                  <Box px="md" py="sm">
                    <JobProgress job={job} detail={<Origin job={job} />} />
                  </Box>
                </Fragment>
              ))}
            </Card>
          )
        }
      </Loaded>
      <LoadMore list={list} />
    </>
  );
}
