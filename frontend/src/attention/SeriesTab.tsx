import { Group, Progress, Stack, Table, Text } from "@mantine/core";
import { formatDuration, formatPercent } from "../shell/format";
import { useProject } from "../shell/session";
import { colorOf } from "./charts/Plot";
import { ScopedMeasures } from "./charts/ScopedMeasures";
import { Panel } from "./Panel";
import { type Attention, attentionUrl, type Search } from "./queries";
import { formatMeasure, NONE } from "./wording";

function Transitions({ search: { series, transitions } }: { search: Search }) {
  const most = Math.max(1, ...transitions.map(({ count }) => count));
  const between = (source: string, target: string) =>
    transitions.find((move) => move.source === source && move.target === target)?.count ?? 0;
  return (
    <Table layout="fixed">
      <Table.Thead>
        <Table.Tr>
          <Table.Th>From ↓ to →</Table.Th>
          {series.map((target) => (
            <Table.Th key={target.series} ta="center" style={{ whiteSpace: "normal", overflowWrap: "anywhere" }}>
              {target.name}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {series.map((source) => (
          <Table.Tr key={source.series}>
            <Table.Td style={{ overflowWrap: "anywhere" }}>{source.name}</Table.Td>
            {series.map((target) => {
              const count = between(source.series, target.series);
              return (
                <Table.Td key={target.series} ta="center" bg={`rgba(92, 207, 220, ${(0.4 * count) / most})`}>
                  {source === target ? NONE : count}
                </Table.Td>
              );
            })}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

/** For multi-parametric MRI, and any other study of which several series were shown. */
export function SeriesTab({ row, search }: { row: Attention; search: Search }) {
  const { id } = useProject();
  const file = (file: string) => attentionUrl(id, `${row.id}/download`, { file });
  return (
    <Stack>
      <Panel
        title="Dwell on each series"
        description="The phases of a series count as one."
        downloads={{ "Series (CSV)": file("series.csv") }}
      >
        <Table>
          <Table.Thead>
            <Table.Tr>
              {["Series", "Dwell", "Share of the gaze", "Coverage", "Nodes", "Edges", "Error at 0.9"].map((column) => (
                <Table.Th key={column}>{column}</Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {search.series.map((one, index) => (
              <Table.Tr key={one.series}>
                <Table.Td>{one.name}</Table.Td>
                <Table.Td>{formatDuration(one.dwell)}</Table.Td>
                <Table.Td w="28%">
                  <Group gap="xs" wrap="nowrap">
                    <Progress flex={1} value={one.share * 100} color={colorOf(index)} aria-label="Share of the gaze" />
                    <Text size="sm" w={36}>
                      {formatPercent(one.share)}
                    </Text>
                  </Group>
                </Table.Td>
                <Table.Td>{formatPercent(one.coverage)}</Table.Td>
                <Table.Td>{one.node_count}</Table.Td>
                <Table.Td>{one.edge_count}</Table.Td>
                <Table.Td>{formatMeasure(one.comparison_error)}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Panel>
      <Panel
        title="The three measures on each series"
        description="The gaze on each series is clustered and made sparse by itself."
      >
        <ScopedMeasures scopes={search.series.map(({ name, series }) => ({ name, series, row }))} />
      </Panel>
      <Panel
        title="Transitions between series"
        description="How often the eyes went from one series to another. Crossing a viewport in under 0.1 s is no visit."
        downloads={{ "Transitions (CSV)": file("transitions.csv") }}
      >
        <Transitions search={search} />
      </Panel>
    </Stack>
  );
}
