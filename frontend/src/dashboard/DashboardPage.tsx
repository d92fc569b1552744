import { Button, Card, SimpleGrid, Stack, Text } from "@mantine/core";
import { IconRefresh } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link } from "react-router";
import { api, data } from "../api/client";
import { formatAgo, formatCount } from "../shell/format";
import { JobProgress } from "../shell/JobProgress";
import { isUnfinished, learnJobs, useJobEnded, useJobs } from "../shell/jobs";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { Loaded } from "../shell/states";
import { AcceptancePanel, AccuracyPanel, AgreementPanel, type Figures, PacePanel, StatusBar } from "./panels";

const DASHBOARD = "/api/v1/projects/{project_id}/dashboard/";

function Totals({ progress }: Pick<Figures, "progress">) {
  const totals = {
    "Studies read": `${progress.studies_read.toLocaleString("en")} of ${progress.studies.toLocaleString("en")}`,
    Accepted: progress.accepted,
    Rejected: progress.rejected,
    "Waiting for review": progress.proposed,
  };
  return (
    <Card>
      <SimpleGrid cols={4} mb="md">
        {Object.entries(totals).map(([name, figure]) => (
          <div key={name}>
            <Text size="xs" c="dimmed">
              {name}
            </Text>
            <Text fz={24} fw={600}>
              {figure.toLocaleString("en")}
            </Text>
          </div>
        ))}
      </SimpleGrid>
      <StatusBar counts={progress} size="md" />
    </Card>
  );
}

export default function DashboardPage() {
  const { id, path, href } = useProject();
  const query = useQuery({
    queryKey: [id, "dashboard"],
    queryFn: () => data(api.GET(DASHBOARD, { params: { path } })),
  });
  const [job] = useJobs({ kind: "dashboard" });
  const { mutate: refresh } = useMutation({
    mutationFn: () => data(api.POST(DASHBOARD, { params: { path } })),
    onSuccess: (queued) => learnJobs([queued]),
  });
  useEffect(() => refresh(), [refresh]);
  useJobEnded(({ kind }) => kind === "dashboard" && query.refetch());
  const disputed = query.data?.figures?.progress.disputed;
  return (
    <>
      <PageHeader
        title="Dashboard"
        description={
          job?.finished_at ? `Worked out ${formatAgo(job.finished_at)}.` : "Bringing the figures up to date."
        }
      >
        <Button
          variant="default"
          leftSection={<IconRefresh size={16} />}
          loading={job && isUnfinished(job)}
          onClick={() => refresh()}
        >
          Refresh
        </Button>
        {disputed ? (
          <Button component={Link} to={href("review?pile=disputed")}>
            Adjudicate {formatCount(disputed, "disagreement")}
          </Button>
        ) : null}
      </PageHeader>
      <Loaded query={query}>
        {({ figures }) =>
          figures ? (
            <Stack>
              <Totals progress={figures.progress} />
              <SimpleGrid cols={3}>
                <AcceptancePanel by="reader" groups={figures.by_reader} />
                <AcceptancePanel by="tracker" groups={figures.by_tracker} />
                <AcceptancePanel by="confidence" groups={figures.by_confidence} />
              </SimpleGrid>
              <SimpleGrid cols={2}>
                <PacePanel pace={figures.pace} />
                <AccuracyPanel figures={figures} />
                <AgreementPanel between="readers" figures={figures} />
                <AgreementPanel between="reviewers" figures={figures} />
              </SimpleGrid>
            </Stack>
          ) : (
            job && (
              <Card>
                <JobProgress job={job} />
              </Card>
            )
          )
        }
      </Loaded>
    </>
  );
}
