import { Button, SegmentedControl, Stack } from "@mantine/core";
import { IconChecks, IconX } from "@tabler/icons-react";
import { Link, useSearchParams } from "react-router";
import { queryClient } from "../api/queries";
import { formatName } from "../shell/format";
import { JobProgress } from "../shell/JobProgress";
import { isUnfinished, useJobEnded, useJobs } from "../shell/jobs";
import { PageBar } from "../shell/PageBar";
import { useProject } from "../shell/session";
import { EmptyState, Loaded } from "../shell/states";
import { type Filter, type Status, useCounts } from "./annotations";
import { DecisionPanel } from "./DecisionPanel";
import { LabelImage } from "./LabelImage";
import { QueueList } from "./QueueList";
import classes from "./review.module.css";
import { useQueue } from "./useQueue";

const STATUSES: Status[] = ["proposed", "accepted", "rejected"];

function NothingToReview({ status }: { status?: Status }) {
  const { href, isAdmin } = useProject();
  const working = [...useJobs({ status: "running" }), ...useJobs({ status: "failed" })].slice(0, 4);
  if (status !== "proposed") return <EmptyState icon={IconChecks} title={`No ${status} labels`} />;
  if (working.some(isUnfinished)) {
    return (
      <EmptyState icon={IconChecks} title="Labels are on their way">
        <Stack w={420} mt="md" ta="left">
          {working.map((job) => (
            <JobProgress key={job.id} job={job} />
          ))}
        </Stack>
      </EmptyState>
    );
  }
  const action = (
    <Button variant="default" component={Link} to={href(isAdmin && !working.length ? "import" : "readings")}>
      {isAdmin && !working.length ? "Import a recording" : "See the readings"}
    </Button>
  );
  return (
    <EmptyState icon={IconChecks} title="Nothing to review" action={action}>
      {working.length
        ? "Some work has failed. A reading's page says why, and can try again."
        : "Labels arrive here once a reading has been processed."}
    </EmptyState>
  );
}

function Workspace({ filter, startAt }: { filter: Filter; startAt: string | null }) {
  const { id } = useProject();
  const queue = useQueue(filter, startAt);
  useJobEnded(({ kind }) => {
    if (kind !== "fuse" && kind !== "attention") return;
    queryClient.invalidateQueries({ queryKey: [id, "annotation-counts"] });
    queue.list.refetch();
  });
  const { current } = queue;
  return (
    <Loaded query={queue.list}>
      {() =>
        queue.items.length ? (
          <div className={classes.workspace}>
            <QueueList queue={queue} />
            {current && <LabelImage annotation={current} queue={queue} />}
            <aside className={classes.panel} aria-label="Label">
              {current && <DecisionPanel key={current.id} annotation={current} queue={queue} />}
            </aside>
          </div>
        ) : (
          <NothingToReview status={filter.status} />
        )
      }
    </Loaded>
  );
}

export default function ReviewPage() {
  const [search, setSearch] = useSearchParams();
  const status = STATUSES.find((one) => one === search.get("status")) ?? "proposed";
  const reading = search.get("reading") ?? undefined;
  const { data: counts } = useCounts({ reading });
  return (
    <>
      <PageBar title="Review" description="Press ? for the keys">
        <SegmentedControl
          size="xs"
          value={status}
          onChange={(chosen) => setSearch({ status: chosen, ...(reading && { reading }) })}
          data={STATUSES.map((value) => ({ value, label: `${formatName(value)} ${counts?.[value] ?? ""}` }))}
        />
        {reading && (
          <Button size="xs" variant="default" rightSection={<IconX size={13} />} onClick={() => setSearch({ status })}>
            One reading
          </Button>
        )}
      </PageBar>
      <Workspace key={search.toString()} filter={{ status, reading }} startAt={search.get("label")} />
    </>
  );
}
