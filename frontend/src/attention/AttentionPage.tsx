import { ActionIcon, Button, Card, Group, Select, SimpleGrid, Tabs, Text, Tooltip } from "@mantine/core";
import { IconChartDots3, IconChevronLeft, IconChevronRight, IconEyeOff, IconPlayerPlay } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link, useNavigate, useParams, useSearchParams } from "react-router";
import { formatDuration, formatPercent } from "../shell/format";
import { JobProgress } from "../shell/JobProgress";
import { useJobEnded, useJobs } from "../shell/jobs";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { useShortcuts } from "../shell/shortcuts";
import { EmptyState, Loaded } from "../shell/states";
import { DepthPlot } from "./charts/DepthPlot";
import { GraphsTab } from "./GraphsTab";
import { MapsTab } from "./MapsTab";
import { Panel } from "./Panel";
import { type Attention, attentionUrl, type Search, useAttentionList, useSearch } from "./queries";
import { useReading } from "./replay/queries";
import { SeriesTab } from "./SeriesTab";
import { DrillingScale, EXPLANATIONS, formatMeasure, SourceBadges } from "./wording";

/** A choice that is kept in the address, so that a link leads to the same view. */
function useChoice(name: string) {
  const [params, setParams] = useSearchParams();
  const choose = (value: string | null) =>
    setParams({ ...Object.fromEntries(params), [name]: value ?? "" }, { replace: true });
  return [params.get(name), choose] as const;
}

function Figure({ label, about, children }: { label: string; about: string; children: ReactNode }) {
  return (
    <Tooltip label={about} multiline maw={300}>
      <Card padding="sm" px="md">
        <Text size="xs" c="dimmed">
          {label}
        </Text>
        <Text component="div" fw={600}>
          {children}
        </Text>
      </Card>
    </Tooltip>
  );
}

function DepthTab({ row, search }: { row: Attention; search: Search }) {
  const { id, href } = useProject();
  const navigate = useNavigate();
  const file = (file: string) => attentionUrl(id, `${row.id}/download`, { file });
  return (
    <Panel
      title="Slice against time"
      description={`${EXPLANATIONS.drilling} Click to replay from that moment.`}
      downloads={{ "Plot (PNG)": file("depth.png"), "Values (CSV)": file("depth.csv") }}
    >
      <DepthPlot
        search={search}
        height={380}
        onPick={(time) => navigate(href(`readings/${row.reading}/replay?t=${time.toFixed(2)}`))}
      />
    </Panel>
  );
}

function StudyTabs({ row, search }: { row: Attention; search: Search }) {
  const [chosen, choose] = useChoice("tab");
  const tabs = [
    { name: "maps", label: "Maps", Tab: MapsTab },
    { name: "graphs", label: "Graphs", Tab: GraphsTab },
    ...(row.drilling_index !== null ? [{ name: "depth", label: "Scrolling", Tab: DepthTab }] : []),
    ...(search.series.length > 1 ? [{ name: "series", label: "Series", Tab: SeriesTab }] : []),
  ];
  return (
    <Tabs value={tabs.some(({ name }) => name === chosen) ? chosen : "maps"} onChange={choose} keepMounted={false}>
      <Tabs.List mb="md">
        {tabs.map(({ name, label }) => (
          <Tabs.Tab key={name} value={name}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {tabs.map(({ name, Tab }) => (
        <Tabs.Panel key={name} value={name}>
          <Tab row={row} search={search} />
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}

function StudyAttention({ row }: { row: Attention }) {
  const search = useSearch(row);
  if (!row.dwell) {
    return (
      <EmptyState icon={IconEyeOff} title="No gaze on this study">
        It was shown, but the gaze was lost or elsewhere all the while.
      </EmptyState>
    );
  }
  return (
    <>
      <SimpleGrid cols={{ base: 2, md: 4 }} spacing="sm" mb="sm">
        <Figure label="Gaze on the images" about="Without blinks, lost gaze and looks elsewhere.">
          {formatDuration(row.dwell)}
        </Figure>
        <Figure label="Coverage" about={EXPLANATIONS.coverage}>
          {formatPercent(row.coverage)}
        </Figure>
        <Figure label="Search style" about={EXPLANATIONS.drilling}>
          {row.drilling_index === null ? "No scrolling" : <DrillingScale index={row.drilling_index} />}
        </Figure>
        <Figure label="Error at edge ratio 0.9" about={EXPLANATIONS.error}>
          {formatMeasure(row.comparison_error)}
        </Figure>
      </SimpleGrid>
      <Loaded query={search}>{(loaded) => <StudyTabs key={row.id} row={row} search={loaded} />}</Loaded>
    </>
  );
}

function StudyPicker({
  rows,
  row,
  choose,
}: {
  rows: Attention[];
  row: Attention;
  choose: (study: string | null) => void;
}) {
  const [previous, next] = [-1, 1].map((step) => rows[rows.indexOf(row) + step]);
  const go = (to?: Attention) => () => to && choose(to.study);
  useShortcuts("Studies", [
    { keys: "k", label: "Previous study", run: go(previous) },
    { keys: "j", label: "Next study", run: go(next) },
  ]);
  return (
    <Group gap={4} wrap="nowrap">
      <ActionIcon size="lg" aria-label="Previous study" disabled={!previous} onClick={go(previous)}>
        <IconChevronLeft size={16} />
      </ActionIcon>
      <Select
        searchable
        aria-label="Study"
        w={260}
        limit={200}
        data={rows.map((one) => ({
          value: one.study,
          label: `${one.position + 1} of ${rows.length} · ${one.study_name}`,
        }))}
        value={row.study}
        onChange={choose}
      />
      <ActionIcon size="lg" aria-label="Next study" disabled={!next} onClick={go(next)}>
        <IconChevronRight size={16} />
      </ActionIcon>
    </Group>
  );
}

function NotYet({ readingId }: { readingId: string }) {
  const job = useJobs({ subject: readingId }).find(({ status }) => status !== "succeeded");
  if (job) return <JobProgress job={job} />;
  return (
    <EmptyState icon={IconChartDots3} title="No attention graph yet">
      It is worked out when the reading has ended and has been processed.
    </EmptyState>
  );
}

export default function AttentionPage() {
  const { href } = useProject();
  const readingId = useParams().readingId as string;
  const reading = useReading(readingId);
  const list = useAttentionList({ reading: readingId });
  const [study, chooseStudy] = useChoice("study");
  useJobEnded((job) => job.subject === readingId && list.refetch());
  const rows = list.data ?? [];
  const row = rows.find((one) => one.study === study) ?? rows[0];
  return (
    <Loaded query={reading}>
      {({ name, reader, simulated, gaze_source, start }) => (
        <>
          <PageHeader
            title="Attention"
            back={{ to: href(`readings/${readingId}`), label: name }}
            description={
              <Group gap="xs">
                {[reader?.name, row?.study_name].filter(Boolean).join(" · ")}
                <SourceBadges simulated={simulated} pointer={gaze_source === "pointer"} />
              </Group>
            }
          >
            {row && rows.length > 1 && <StudyPicker rows={rows} row={row} choose={chooseStudy} />}
            <Button
              component={Link}
              to={href(`readings/${readingId}/replay?t=${(row?.start ?? start).toFixed(2)}`)}
              variant="default"
              leftSection={<IconPlayerPlay size={16} />}
            >
              Replay
            </Button>
          </PageHeader>
          <Loaded query={list}>{() => (row ? <StudyAttention row={row} /> : <NotYet readingId={readingId} />)}</Loaded>
        </>
      )}
    </Loaded>
  );
}
