import { Anchor, Button, Card, Group, Table, Text, Textarea } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { Link } from "react-router";
import { api, data } from "../api/client";
import { downloadCsv } from "../shell/download";
import { formatCount } from "../shell/format";
import { fieldError, submitting } from "../shell/forms";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { TableCard } from "../shell/TableCard";

const MOST_SHOWN = 500;

export default function LookUpPage() {
  const { path, href } = useProject();
  const lookUp = useMutation({
    mutationFn: (text: string) => {
      const values = [...new Set(text.split("\n").map((line) => line.trim()))].filter(Boolean);
      return data(api.POST("/api/v1/projects/{project_id}/lookup/", { params: { path }, body: { values } }));
    },
    meta: { showsError: true },
    gcTime: 0,
  });
  const results = lookUp.data?.results ?? [];
  const rows = results.flatMap(({ value, matches }) =>
    (matches.length ? matches : [undefined]).map((match) => ({ value, match })),
  );

  function download() {
    const lines = rows.map(({ value, match }) => [
      value,
      match?.patient,
      match?.study_name,
      match?.number,
      match?.phase,
      match?.slice,
    ]);
    downloadCsv("pseudonyms.csv", [["original", "patient", "study", "series", "phase", "slice"], ...lines]);
  }

  return (
    <>
      <PageHeader
        title="Look up pseudonyms"
        back={{ to: href("studies"), label: "Studies" }}
        description="Gazemark keeps no original ids, so it cannot list them. If you hold them, it can tell you what they became."
      />
      <Card mb="lg">
        <form onSubmit={submitting(({ values }) => lookUp.mutate(values))}>
          <Textarea
            name="values"
            label="Patient ids, accession numbers, UIDs or file names"
            description="One to a line, up to 10,000. You can paste a column from a spreadsheet. They are not stored."
            rows={6}
            required
            withAsterisk={false}
            autoFocus
            autoComplete="off"
            spellCheck={false}
            resize="vertical"
            error={fieldError(lookUp.error, "values")}
          />
          <Button type="submit" mt="sm" loading={lookUp.isPending}>
            Look up
          </Button>
        </form>
      </Card>
      {lookUp.data && (
        <>
          <Group justify="space-between" mb="sm">
            <Text size="sm">
              Found {results.filter(({ matches }) => matches.length).length} of {formatCount(results.length, "value")}.
              {rows.length > MOST_SHOWN && ` The first ${MOST_SHOWN} rows are shown; the download has all.`}
            </Text>
            <Button size="xs" variant="default" leftSection={<IconDownload size={15} />} onClick={download}>
              Download CSV
            </Button>
          </Group>
          <TableCard columns={["Original", "Patient", "Study", "Series"]}>
            {rows.slice(0, MOST_SHOWN).map(({ value, match }) => (
              <Table.Tr key={[value, match?.series, match?.slice].join()}>
                <Table.Td style={{ overflowWrap: "anywhere" }}>{value}</Table.Td>
                {match ? (
                  <>
                    <Table.Td>{match.patient ?? "Unknown"}</Table.Td>
                    <Table.Td>
                      <Anchor
                        component={Link}
                        size="sm"
                        to={href(`studies/${match.study}?series=${match.series}&slice=${match.slice ?? ""}`)}
                      >
                        {match.study_name}
                      </Anchor>
                    </Table.Td>
                    <Table.Td c="dimmed">
                      {[
                        match.number !== null && `#${match.number}`,
                        match.phase > 0 && `phase ${match.phase + 1}`,
                        match.slice !== null && `slice ${match.slice + 1}`,
                      ]
                        .filter(Boolean)
                        .join(", ")}
                    </Table.Td>
                  </>
                ) : (
                  <Table.Td colSpan={3} c="dimmed">
                    Not in this project
                  </Table.Td>
                )}
              </Table.Tr>
            ))}
          </TableCard>
        </>
      )}
    </>
  );
}
