import { Alert, Box, Card, Group, List, Progress, SimpleGrid, Stack, Table, Text, Title } from "@mantine/core";
import { IconInfoCircle } from "@tabler/icons-react";
import { formatCount, formatName, formatPercent } from "../shell/format";
import { TableCard } from "../shell/TableCard";
import type { Summary, Version } from "./queries";

const SPLITS = { train: "Training", validation: "Validation", test: "Test" } as const;
const COUNTS = ["patients", "studies", "negatives", "labels"] as const;
const MOST_BARS = 8;
const LEFT_OUT: Record<string, string> = {
  held: "Labels on held series, which are not included",
  contradicted: "Normal marks that a finding contradicts, which are no negatives",
  unreviewed: "Unreviewed findings in these studies, which training formats do not teach as background",
  filtered: "Findings that the filter leaves out, which training formats do not teach as background",
};

function cautions(version: Version, summary: Summary): string[] {
  const { simulated_readings, simulated_labels, studies_without_patient } = summary;
  const shares = { train: 1 - (version.validation ?? 0) - (version.test ?? 0), ...version };
  const empty = Object.entries(SPLITS).filter(
    ([split]) => (shares[split as keyof typeof SPLITS] ?? 0) > 0.001 && !summary.splits[split].studies,
  );
  return [
    version.selection?.proposed && "It includes proposals that nobody has reviewed.",
    simulated_readings &&
      `${formatCount(simulated_readings, "simulated reading")} gave ${formatCount(simulated_labels, "label")}.`,
    studies_without_patient &&
      `The patient of ${formatCount(studies_without_patient, "study", "studies")} is unknown, so one patient may be in two splits.`,
    empty.length && `No patient has fallen into: ${empty.map(([, name]) => name.toLowerCase()).join(", ")}.`,
    ...Object.entries(summary.left_out).map(([why, count]) => `${LEFT_OUT[why]}: ${count.toLocaleString("en")}.`),
  ].filter((caution) => typeof caution === "string");
}

function Bars({ title, counts, total }: { title: string; counts: Record<string, number>; total: number }) {
  const entries = Object.entries(counts).sort(([, a], [, b]) => b - a);
  return (
    <Card>
      <Title order={3} mb="xs">
        {title}
      </Title>
      <Stack gap={8}>
        {entries.slice(0, MOST_BARS).map(([name, count]) => (
          <Box key={name}>
            <Group justify="space-between" wrap="nowrap" mb={2}>
              <Text size="sm" truncate>
                {formatName(name)}
              </Text>
              <Text size="sm" c="dimmed">
                {count.toLocaleString("en")}
              </Text>
            </Group>
            <Progress value={(100 * count) / total} size="xs" color="accent.5" aria-label={name} />
          </Box>
        ))}
        {entries.length > MOST_BARS && (
          <Text size="xs" c="dimmed">
            And {entries.length - MOST_BARS} more, in the data card.
          </Text>
        )}
        {!entries.length && (
          <Text size="sm" c="dimmed">
            None
          </Text>
        )}
      </Stack>
    </Card>
  );
}

/** The data card, as a page. */
export function Contents({ version, summary }: { version: Version; summary: Summary }) {
  const notes = cautions(version, summary);
  const rows = [
    ...Object.entries(SPLITS).map(([split, name]) => ({ name, counts: summary.splits[split] })),
    { name: "All", counts: summary },
  ];
  return (
    <>
      {notes.length > 0 && (
        <Alert color="gray" icon={<IconInfoCircle size={18} />} title="Before you train on it">
          <List size="sm" spacing={2}>
            {notes.map((note) => (
              <List.Item key={note}>{note}</List.Item>
            ))}
          </List>
        </Alert>
      )}
      <TableCard columns={["Split", ...COUNTS.map(formatName), "Share of studies"]}>
        {rows.map(({ name, counts }) => (
          <Table.Tr key={name} fw={name === "All" ? 600 : undefined}>
            <Table.Td>{name}</Table.Td>
            {COUNTS.map((count) => (
              <Table.Td key={count}>{counts[count].toLocaleString("en")}</Table.Td>
            ))}
            <Table.Td c="dimmed">{formatPercent(counts.studies / summary.studies)}</Table.Td>
          </Table.Tr>
        ))}
      </TableCard>
      <SimpleGrid cols={{ base: 2, lg: 4 }}>
        <Bars title="Findings" counts={summary.findings} total={summary.labels} />
        <Bars title="Shapes" counts={summary.shapes} total={summary.labels} />
        <Bars title="Origins" counts={summary.origins} total={summary.labels} />
        <Bars title="Gaze sources" counts={summary.gaze_sources} total={summary.labels} />
      </SimpleGrid>
    </>
  );
}
