import { Alert, Button, Card, Checkbox, Code, Group, Stack, Table, Text, TextInput, ThemeIcon } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { IconAlertTriangle, IconCheck, IconFileSpreadsheet, IconTableImport } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { type Schemas, send } from "../api/client";
import { queryClient } from "../api/queries";
import { formatBytes, formatCount } from "../shell/format";
import { submitting } from "../shell/forms";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { TableCard } from "../shell/TableCard";

const COLUMNS = {
  image: "The study’s name in Gazemark or, for admins, the original file or folder name.",
  "x, y": "Column and row in pixels, from 0. Empty for a study with the finding “normal”.",
  slice: "From 0. Needed when the image has several.",
  "series, phase": "Needed when the image has several.",
  finding: "Optional, as are confidence, side, location and size_mm.",
  "x_min, y_min, x_max, y_max": "Optional: a box, with its last column and row included.",
};

function Outcome({ added, already_present, accepted }: Schemas["ImportedLabels"] & { accepted: boolean }) {
  const { href } = useProject();
  const title = added ? `${formatCount(added, "label")} imported` : "No new labels";
  return (
    <Alert color={added ? "teal" : "gray"} icon={<IconCheck size={18} />} title={title}>
      <Group justify="space-between">
        <Text size="sm">
          {added > 0 && (accepted ? "Accepted in your name. " : "Waiting for review. ")}
          {already_present > 0 && `Already here, and left unchanged: ${formatCount(already_present, "label")}.`}
          {added + already_present === 0 && "The file has no rows below its header."}
        </Text>
        {added > 0 && !accepted && (
          <Button component={Link} to={href("review")} variant="default" size="xs">
            Review them
          </Button>
        )}
      </Group>
    </Alert>
  );
}

export default function ImportLabelsPage() {
  const { id } = useProject();
  const [file, setFile] = useState<File>();
  const upload = useMutation({
    async mutationFn(fields: Record<string, string>): Promise<Schemas["ImportedLabels"]> {
      const body = new FormData();
      for (const [name, value] of Object.entries({ ...fields, file: file as File })) body.set(name, value);
      return (await send(`/api/v1/projects/${id}/labels/import/`, { method: "POST", body })).json();
    },
    meta: { showsError: true },
    // A browser cannot read a file again once it has been corrected, so it is chosen anew.
    onSettled: () => setFile(undefined),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: [id] }),
  });
  const choose = ([chosen]: File[]) => {
    setFile(chosen);
    upload.reset();
  };
  return (
    <>
      <PageHeader
        title="Import labels"
        description="Points and boxes from a CSV, for images that are in this project."
      />
      <Stack maw={820}>
        <Card component="form" onSubmit={submitting(upload.mutate)}>
          <Stack>
            <Dropzone
              onDrop={choose}
              multiple={false}
              loading={upload.isPending}
              useFsAccessApi={false}
              inputProps={{ "aria-label": "Labels file" }}
            >
              <Stack align="center" gap={6} py="md">
                <ThemeIcon size={44} radius="xl" variant="light">
                  {file ? <IconFileSpreadsheet size={22} /> : <IconTableImport size={22} />}
                </ThemeIcon>
                <Text fw={550}>{file?.name ?? "Drop a CSV here, or click to choose one"}</Text>
                <Text size="sm" c="dimmed">
                  {file ? formatBytes(file.size) : "Up to 100,000 rows. Importing a file twice adds nothing."}
                </Text>
              </Stack>
            </Dropzone>
            <TextInput name="finding" label="Finding for rows that name none" placeholder="Optional" maxLength={120} />
            <Group justify="space-between" align="flex-end">
              <Checkbox
                name="accept"
                value="true"
                label="Accept them without review"
                description="They then reach datasets and API clients at once, in your name."
              />
              <Button type="submit" disabled={!file} loading={upload.isPending}>
                Import
              </Button>
            </Group>
          </Stack>
        </Card>
        {upload.data && <Outcome {...upload.data} accepted={Boolean(upload.variables.accept)} />}
        {upload.error && (
          <Alert color="red" icon={<IconAlertTriangle size={18} />} title="Correct the file, then choose it again">
            <Text size="sm" style={{ whiteSpace: "pre-line", overflowWrap: "anywhere" }}>
              {upload.error.message}
            </Text>
          </Alert>
        )}
        <TableCard columns={["Column", "What it holds"]}>
          {Object.entries(COLUMNS).map(([names, meaning]) => (
            <Table.Tr key={names}>
              <Table.Td>
                <Code>{names}</Code>
              </Table.Td>
              <Table.Td c="dimmed">{meaning}</Table.Td>
            </Table.Tr>
          ))}
        </TableCard>
      </Stack>
    </>
  );
}
