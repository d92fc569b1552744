import { Group, Stack, Switch, Table, Text } from "@mantine/core";
import { IconChartDots3 } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, data, type Schemas } from "../api/client";
import { formatDuration, formatPercent } from "../shell/format";
import { useJobEnded } from "../shell/jobs";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { EmptyState, Loaded } from "../shell/states";
import { TableCard } from "../shell/TableCard";
import classes from "./attention.module.css";
import { ErrorPlot } from "./charts/ErrorPlot";
import { colorOf } from "./charts/Plot";
import { Panel } from "./Panel";
import { attentionUrl } from "./queries";
import { SideBySide } from "./SideBySide";
import { DrillingScale, EXPLANATIONS, formatMeasure, SourceBadges } from "./wording";

function ReaderTable({ readers }: { readers: Schemas["ComparedReader"][] }) {
  return (
    <TableCard columns={["Reader", "Scans", "Gaze on a scan", "Coverage", "Clusters", "Search style", "Error at 0.9"]}>
      {readers.map((reader, index) => (
        <Table.Tr key={reader.scans[0]?.id}>
          <Table.Td>
            <Group gap="xs">
              <i className={classes.swatch} style={{ background: colorOf(index) }} />
              {reader.reader_name}
              <SourceBadges {...reader} />
            </Group>
          </Table.Td>
          <Table.Td>{reader.scan_count.toLocaleString("en")}</Table.Td>
          <Table.Td>{formatDuration(reader.dwell)}</Table.Td>
          <Table.Td>{formatPercent(reader.coverage)}</Table.Td>
          <Table.Td>{Math.round(reader.node_count)}</Table.Td>
          <Table.Td>
            <DrillingScale index={reader.drilling_index} />
          </Table.Td>
          <Table.Td>{formatMeasure(reader.comparison_error)}</Table.Td>
        </Table.Tr>
      ))}
    </TableCard>
  );
}

export default function ComparisonPage() {
  const { id, path } = useProject();
  const [shared, setShared] = useState(false);
  const comparison = useQuery({
    queryKey: [id, "attention", "readers", shared],
    queryFn: () =>
      data(api.GET("/api/v1/projects/{project_id}/attention/readers/", { params: { path, query: { shared } } })),
    placeholderData: keepPreviousData,
  });
  useJobEnded((job) => job.kind === "attention" && comparison.refetch());
  const file = (file: string) => attentionUrl(id, "readers/download", { file, shared });
  return (
    <>
      <PageHeader
        title="Attention"
        description="How each reader searches, as medians over their scans. To group imported readings, name their reader."
      >
        {(shared || Boolean(comparison.data?.studies.length)) && (
          <Switch label="Only studies read more than once" checked={shared} onChange={() => setShared(!shared)} />
        )}
      </PageHeader>
      <Loaded query={comparison}>
        {({ readers, studies }) =>
          readers.length ? (
            <Stack>
              <ReaderTable readers={readers} />
              <Panel
                title="Error at edge ratio 0.9 across scans"
                description={`${EXPLANATIONS.error} A dot is a scan, and the bar is the median.`}
                downloads={{ "Plot (PNG)": file("readers.png"), "Every scan (CSV)": file("readers.csv") }}
              >
                <ErrorPlot readers={readers} />
              </Panel>
              {studies.length ? (
                <SideBySide studies={studies} readers={readers} />
              ) : (
                <Text size="sm" c="dimmed" ta="center">
                  Once a study has been read twice, its readings are shown here side by side.
                </Text>
              )}
            </Stack>
          ) : (
            <EmptyState icon={IconChartDots3} title="No readings to compare yet">
              Record a reading or import a recording folder. Its reader appears here once it has been processed.
            </EmptyState>
          )
        }
      </Loaded>
    </>
  );
}
