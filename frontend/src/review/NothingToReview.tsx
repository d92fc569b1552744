import { Button, Stack } from "@mantine/core";
import { IconChecks } from "@tabler/icons-react";
import { Link } from "react-router";
import { formatCount } from "../shell/format";
import { JobProgress } from "../shell/JobProgress";
import { isUnfinished, useJobs } from "../shell/jobs";
import { useProject } from "../shell/session";
import { EmptyState } from "../shell/states";
import { useCounts } from "./annotations";
import type { Selection } from "./queue/useSupply";

export function NothingToReview({ selection: { pile, filter } }: { selection: Selection }) {
  const { href, isAdmin } = useProject();
  const elsewhere = useCounts(filter).data?.[pile];
  const [running, failed] = [useJobs({ status: "running" }), useJobs({ status: "failed" })];
  if (pile === "proposed" && running.some(isUnfinished)) {
    return (
      <EmptyState icon={IconChecks} title="Labels are on their way">
        <Stack w={420} mt="md" ta="left">
          {running.slice(0, 4).map((job) => (
            <JobProgress key={job.id} job={job} />
          ))}
        </Stack>
      </EmptyState>
    );
  }
  if (elsewhere) {
    return (
      <EmptyState icon={IconChecks} title="Nothing for you just now">
        {formatCount(elsewhere, "label is", "labels are")} with other reviewers, or waiting for one.
      </EmptyState>
    );
  }
  if (pile !== "proposed") return <EmptyState icon={IconChecks} title={`No ${pile} labels`} />;
  const importing = isAdmin && !failed.length;
  const action = (
    <Button variant="default" component={Link} to={href(importing ? "import" : "readings")}>
      {importing ? "Import a recording" : "See the readings"}
    </Button>
  );
  return (
    <EmptyState icon={IconChecks} title="Nothing to review" action={action}>
      {failed.length
        ? "Some work has failed. A reading's page says why, and can try again."
        : "Labels arrive here once a reading has been processed."}
    </EmptyState>
  );
}
