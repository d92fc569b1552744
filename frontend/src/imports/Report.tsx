import { Anchor, Badge, Button, Group, Table, Tabs, Text } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api } from "../api/client";
import { allPages, useCursorList } from "../api/queries";
import { downloadCsv } from "../shell/download";
import { capitalised } from "../shell/format";
import { useProject } from "../shell/session";
import { Listed } from "../shell/states";
import { TableCard } from "../shell/TableCard";
import { countedOutcomes, type Outcome, type ReportLine } from "./outcomes";
import { sourceNames, UPLOADS } from "./transfers";

/** What became of each file of an import. */
export function Report({ uploadId, counts }: { uploadId: string; counts: Record<Outcome, number> }) {
  const { id, path, href } = useProject();
  const outcomes = countedOutcomes(counts);
  const [outcome, setOutcome] = useState(outcomes[0]?.outcome);
  const lines = (query: { outcome?: Outcome; limit?: number }) =>
    api.GET(`${UPLOADS}{id}/report/`, { params: { path: { ...path, id: uploadId }, query } });
  const list = useCursorList([id, "report", uploadId, outcome], () => lines({ outcome }));
  const names = sourceNames.get(uploadId);
  const nameOf = ({ position, entry }: ReportLine) =>
    (names?.[position] ?? `File ${position + 1}`) + (entry === null ? "" : `, entry ${entry + 1}`);
  const download = useMutation({
    async mutationFn() {
      const rows = (await allPages(lines({ limit: 1000 }))).map((line) => [nameOf(line), line.outcome, line.message]);
      downloadCsv("import-report.csv", [["file", "outcome", "message"], ...rows]);
    },
  });
  return (
    <>
      <Group justify="space-between" mt="lg" mb="sm">
        <Tabs variant="pills" color="dark.5" value={outcome} onChange={(value) => setOutcome(value as Outcome)}>
          <Tabs.List>
            {outcomes.map(({ outcome, label, color, count }) => (
              <Tabs.Tab key={outcome} value={outcome} py={7} px="sm">
                {label}
                <Badge color={color} ml={8}>
                  {count.toLocaleString("en")}
                </Badge>
              </Tabs.Tab>
            ))}
          </Tabs.List>
        </Tabs>
        <Button
          size="xs"
          variant="default"
          leftSection={<IconDownload size={15} />}
          loading={download.isPending}
          onClick={() => download.mutate()}
        >
          Download report
        </Button>
      </Group>
      <Text size="xs" c="dimmed" mb="sm">
        {names
          ? "File names can identify patients, so only this browser tab knows them. Download the report to keep them."
          : "File names are not stored. Files are numbered in the order in which they were sent, which here is by path."}
      </Text>
      <Listed list={list} empty={null}>
        {(shown) => (
          <TableCard columns={["File", "Note", ""]}>
            {shown.map((line) => (
              <Table.Tr key={[line.position, line.entry, line.series].join()}>
                <Table.Td style={{ overflowWrap: "anywhere" }}>{nameOf(line)}</Table.Td>
                <Table.Td c={line.outcome === "failed" ? "red.3" : "dimmed"}>{capitalised(line.message)}</Table.Td>
                <Table.Td ta="right">
                  {line.study && (
                    <Anchor component={Link} size="sm" to={href(`studies/${line.study}?series=${line.series}`)}>
                      View
                    </Anchor>
                  )}
                </Table.Td>
              </Table.Tr>
            ))}
          </TableCard>
        )}
      </Listed>
    </>
  );
}
