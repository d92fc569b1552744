import { Card, Group, Progress, Stack, Table, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import { STATUS_COLORS } from "../review/annotations";
import { formatCount, formatName, formatPercent } from "../shell/format";

export type Figures = NonNullable<Schemas["Dashboard"]["figures"]>;
type Counts = Record<"accepted" | "rejected" | "proposed", number>;

const NONE = "–";
const share = (part: number, whole: number) => (whole ? formatPercent(part / whole) : NONE);

function Panel({ title, note, children }: { title: string; note: string; children: ReactNode }) {
  return (
    <Card>
      <Title order={2} size="h3">
        {title}
      </Title>
      {children}
      <Text size="xs" c="dimmed" mt={children ? "auto" : 0} pt="sm">
        {note}
      </Text>
    </Card>
  );
}

function Rows({ columns, rows }: { columns: string[]; rows: (string | number)[][] }) {
  const aligned = (column: number) => ({ ta: column ? ("right" as const) : undefined, px: 4 });
  return (
    <Table mt="xs">
      <Table.Thead>
        <Table.Tr>
          {columns.map((name, column) => (
            <Table.Th key={name} {...aligned(column)}>
              {name}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row) => (
          <Table.Tr key={row.join()}>
            {columns.map((name, column) => (
              <Table.Td key={name} {...aligned(column)}>
                {row[column].toLocaleString("en")}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

export function StatusBar({ counts, size = "sm" }: { counts: Counts; size?: string }) {
  const total = counts.accepted + counts.rejected + counts.proposed || 1;
  return (
    <Progress.Root size={size}>
      {(["accepted", "rejected"] as const).map((status) => (
        <Progress.Section
          key={status}
          aria-label={status}
          value={(100 * counts[status]) / total}
          color={`${STATUS_COLORS[status]}.5`}
        />
      ))}
    </Progress.Root>
  );
}

export function AcceptancePanel({ by, groups }: { by: string; groups: Figures["by_reader"] }) {
  const note = groups.length ? "Accepted, of the dictated labels decided so far." : "Nothing has been dictated yet.";
  return (
    <Panel title={`Acceptance by ${by}`} note={note}>
      {groups.length > 0 && (
        <Stack gap="sm" mt="sm">
          {groups.map((group) => (
            <div key={group.name}>
              <Group gap="xs" mb={4} align="baseline">
                <Text size="sm" flex={1} truncate>
                  {formatName(group.name)}
                </Text>
                <Text size="sm" fw={550}>
                  {share(group.accepted, group.accepted + group.rejected)}
                </Text>
                <Text size="xs" c="dimmed">
                  of {(group.accepted + group.rejected).toLocaleString("en")}
                </Text>
              </Group>
              <StatusBar counts={group} />
            </div>
          ))}
        </Stack>
      )}
    </Panel>
  );
}

export function PacePanel({ pace }: Pick<Figures, "pace">) {
  const rows = pace.map(({ name, labels, seconds_per_label }) => [name, labels, seconds_per_label.toFixed(1)]);
  const note = rows.length ? "Measured on the review page. A break counts as two minutes." : "Nobody has reviewed yet.";
  return (
    <Panel title="Review time" note={note}>
      {rows.length > 0 && <Rows columns={["Reviewer", "Labels", "Seconds a label"]} rows={rows} />}
    </Panel>
  );
}

export function AccuracyPanel({ figures }: { figures: Figures }) {
  const rows = Object.entries({ "As proposed": figures.proposed_accuracy, "As accepted": figures.accepted_accuracy })
    .filter(([, { references }]) => references)
    .map(([name, { references, found, labels, right, masks, dice }]) => [
      name,
      `${share(found, references)} of ${references}`,
      `${share(right, labels)} of ${labels}`,
      dice === null ? NONE : `${dice.toFixed(2)} on ${formatCount(masks, "mask")}`,
    ]);
  const note = rows.length
    ? "A label is right when its point lies inside a reference mask or box."
    : "Import reference masks or boxes for studies that have been read, and labels are scored against them.";
  return (
    <Panel title="Accuracy against references" note={note}>
      {rows.length > 0 && <Rows columns={["Labels", "References found", "Labels right", "Dice"]} rows={rows} />}
    </Panel>
  );
}

const AGREEMENT = {
  readers: {
    cases: "Studies",
    note: "Findings match within 15 mm. Kappa is on whether a study has a finding.",
    empty: "Assign a study to two readers, and they are compared here.",
  },
  reviewers: {
    cases: "Labels",
    note: "A finding matches when both accepted it. Kappa is on accepting or rejecting.",
    empty: "Turn on double review under Labelling, and reviewers are compared here.",
  },
};

export function AgreementPanel({ between, figures }: { between: keyof typeof AGREEMENT; figures: Figures }) {
  const { cases, note, empty } = AGREEMENT[between];
  const rows = figures[between].map((pair) => [
    pair.people.join(" and "),
    pair.cases,
    `${pair.matched} of ${pair.findings}`,
    pair.median_mm === null ? NONE : `${pair.median_mm.toFixed(1)} mm`,
    pair.dice?.toFixed(2) ?? NONE,
    pair.kappa?.toFixed(2) ?? NONE,
  ]);
  return (
    <Panel title={`Agreement between ${between}`} note={rows.length ? note : empty}>
      {rows.length > 0 && <Rows columns={["Pair", cases, "Matched", "Distance", "Dice", "Kappa"]} rows={rows} />}
    </Panel>
  );
}
