import { Box, Button, Checkbox, Group, Modal, Radio, Select, SimpleGrid, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, data } from "../api/client";
import { queryClient } from "../api/queries";
import { submitting } from "../shell/forms";
import { useProject } from "../shell/session";
import { FORMATS, type Format } from "./formats";
import { EXPORTS, useVersions, type Version, versionName } from "./queries";
import { UnknownPatients, usePreview } from "./UnknownPatients";

const CURRENT = "current";

export function NewExport({ version, onClose }: { version?: Version; onClose: () => void }) {
  const { id, path, isAdmin } = useProject();
  const [source, setSource] = useState(version?.id ?? CURRENT);
  const [format, setFormat] = useState<Format>("csv");
  const [wantsImages, setWantsImages] = useState(false);
  const [archive, setArchive] = useState<string | null>(null);
  const [allowed, setAllowed] = useState(false);
  const versions = useVersions().data?.filter(({ summary }) => summary) ?? [];
  const archives = useQuery({
    queryKey: [id, "export-archives"],
    queryFn: () => data(api.GET("/api/v1/projects/{project_id}/archives/", { params: { path } })),
    enabled: isAdmin && format === "dicom",
  }).data;

  const sends = format === "dicom" && archive !== null;
  const images = sends || (wantsImages && (format === "csv" || format === "dicom"));
  const trains = FORMATS[format].trains || (format === "csv" && images);
  const splitsNow = trains && source === CURRENT;
  const preview = usePreview({}, splitsNow).data;
  const warning = splitsNow ? preview?.patient_warning : "";
  const create = useMutation({
    mutationFn: ({ voice }: Record<string, string>) => {
      const options = { images, voice: Boolean(voice), archive: sends ? archive : "", allow_unknown_patients: allowed };
      const body = { format, version: source === CURRENT ? null : source, ...options };
      return data(api.POST(EXPORTS, { params: { path }, body }));
    },
    onSuccess: () => queryClient.invalidateQueries({ queryKey: [id, "exports"] }).then(onClose),
  });
  return (
    <Modal opened onClose={onClose} title="New export" size="xl">
      <form onSubmit={submitting(create.mutate)}>
        <Stack>
          {!version && (
            <Select
              label="Labels"
              allowDeselect={false}
              data={[
                { value: CURRENT, label: "The current accepted labels" },
                ...versions.map((each) => ({ value: each.id, label: versionName(each) })),
              ]}
              value={source}
              onChange={(value) => setSource(value ?? CURRENT)}
            />
          )}
          <Radio.Group label="Format" value={format} onChange={(value) => setFormat(value as Format)}>
            <SimpleGrid cols={3} spacing="xs" mt={4}>
              {Object.entries(FORMATS)
                .filter(([value]) => isAdmin || value !== "recordings")
                .map(([value, { name, holds }]) => (
                  <Radio.Card key={value} value={value} p="sm" radius="md" bg={value === format ? "dark.6" : undefined}>
                    <Group wrap="nowrap" align="flex-start" gap="xs" h="100%">
                      <Radio.Indicator size="xs" mt={2} />
                      <Box>
                        <Text size="sm" fw={550}>
                          {name}
                        </Text>
                        <Text size="xs" c="dimmed">
                          {holds}
                        </Text>
                      </Box>
                    </Group>
                  </Radio.Card>
                ))}
            </SimpleGrid>
          </Radio.Group>
          {(format === "csv" || format === "dicom") && (
            <Checkbox
              label="With the de-identified images"
              description={format === "csv" ? "Ready for gazemark train." : "Those that the SEG and SR refer to."}
              checked={images}
              disabled={sends}
              onChange={(event) => setWantsImages(event.currentTarget.checked)}
            />
          )}
          {format === "dicom" && archives && archives.length > 0 && (
            <Select
              label="Also send to an archive"
              placeholder="Do not send"
              clearable
              data={archives.map(({ name }) => name)}
              value={archive}
              onChange={setArchive}
            />
          )}
          {format === "recordings" && (
            <Checkbox
              name="voice"
              label="With audio and transcripts"
              description="Readers say patients' names aloud, and a voice identifies its speaker. Neither is removed."
            />
          )}
          {warning && <UnknownPatients warning={warning} allowed={allowed} onChange={setAllowed} />}
          <Group justify="space-between" wrap="nowrap">
            <Text size="xs" c="dimmed">
              {trains &&
                "Each lesion counts once. Images on which a finding would be taught as background are left out and listed."}
            </Text>
            <Button type="submit" flex="none" loading={create.isPending} disabled={Boolean(warning) && !allowed}>
              Start export
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
