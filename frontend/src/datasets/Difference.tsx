import { Anchor, Badge, Group, Select, Stack, Table, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api, data, type Schemas } from "../api/client";
import { formatCount, formatName } from "../shell/format";
import { useProject } from "../shell/session";
import { Loaded } from "../shell/states";
import { TableCard } from "../shell/TableCard";
import { DATASETS, type Version, versionName } from "./queries";

const COLORS = { added: "teal", removed: "red", changed: "yellow" };
const SHOWN = 20;

function describe({ identical, added, removed, changed, moved_split }: Schemas["DatasetDifference"]): string {
  if (identical) return "The two have the same content.";
  if (!(added + removed + changed)) return "The labels are the same. Only findings outside the two versions differ.";
  const counts = Object.entries({ added, removed, changed }).map(([name, n]) => `${n.toLocaleString("en")} ${name}`);
  return `${counts.join(", ")}. ${moved_split ? formatCount(moved_split, "label") : "No label"} moved to another split.`;
}

export function Difference({ version, others }: { version: Version; others: Version[] }) {
  const { id, path, href } = useProject();
  const [since, setSince] = useState((others.find(({ number }) => number < version.number) ?? others[0]).id);
  const params = { path: { ...path, id: version.id }, query: { since } };
  const difference = useQuery({
    queryKey: [id, "dataset-difference", version.id, since],
    queryFn: () => data(api.GET(`${DATASETS}{id}/difference/`, { params })),
    staleTime: Number.POSITIVE_INFINITY,
  });
  return (
    <Stack gap="xs" component="section" aria-label="Changes" mt="sm">
      <Group gap="sm">
        <Title order={2}>Changes since</Title>
        <Select
          aria-label="Compare with"
          size="xs"
          w={240}
          allowDeselect={false}
          data={others.map((other) => ({ value: other.id, label: versionName(other) }))}
          value={since}
          onChange={(value) => value && setSince(value)}
        />
      </Group>
      <Loaded query={difference}>
        {(found) => (
          <>
            <Text size="sm" c="dimmed">
              {describe(found)}{" "}
              {found.first_changes.length > SHOWN && (
                <Anchor href={`/api/v1/projects/${id}/datasets/${version.id}/changes/?since=${since}`} download>
                  Download them all
                </Anchor>
              )}
            </Text>
            {found.first_changes.length > 0 && (
              <TableCard columns={["Change", "Finding", "Study", "Split", "What changed"]}>
                {found.first_changes.slice(0, SHOWN).map((change) => (
                  <Table.Tr key={`${change.id} ${change.series_id} ${change.change}`}>
                    <Table.Td>
                      <Badge color={COLORS[change.change]}>{formatName(change.change)}</Badge>
                    </Table.Td>
                    <Table.Td>{change.finding}</Table.Td>
                    <Table.Td>
                      <Anchor component={Link} to={href(`studies/${change.study}`)} size="sm">
                        {change.study_name}
                      </Anchor>
                    </Table.Td>
                    <Table.Td c="dimmed">{formatName(change.split)}</Table.Td>
                    <Table.Td c="dimmed">{formatName(change.aspects.join(", "))}</Table.Td>
                  </Table.Tr>
                ))}
              </TableCard>
            )}
          </>
        )}
      </Loaded>
    </Stack>
  );
}
