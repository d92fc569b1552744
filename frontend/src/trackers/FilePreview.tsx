import { Alert, Badge, Card, Grid, Group, Loader, Stack, Switch, Text, TextInput, Title } from "@mantine/core";
import { useDebouncedValue, useLocalStorage } from "@mantine/hooks";
import { IconColumns3 } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { useProject } from "../shell/session";
import { EmptyState, Loaded } from "../shell/states";
import { FirstRows } from "./FirstRows";
import { GazeFigures } from "./GazeFigures";
import { GazePlot } from "./GazePlot";
import { MappingForm } from "./MappingForm";
import { fetchPreview, isComplete, type MappingDraft, type Preview, type Screen } from "./preview";
import { ScreenFields } from "./ScreenFields";
import { UseIt } from "./UseIt";

const USUAL_SCREEN: Screen = { width_px: 1920, height_px: 1080, width_mm: 527, distance_mm: 650 };

function Outcome({ preview, screen, awaitsColumns }: { preview: Preview; screen: Screen; awaitsColumns: boolean }) {
  if (awaitsColumns) {
    return (
      <EmptyState icon={IconColumns3} title="Map the columns">
        Choose the columns that hold the time, x and y. The gaze then appears here.
      </EmptyState>
    );
  }
  if (!preview.gaze) {
    return (
      <Alert color="orange" title="This file cannot be read as it is">
        {preview.problem}
      </Alert>
    );
  }
  return (
    <Stack gap="sm">
      <GazeFigures gaze={preview.gaze} />
      {preview.notes.map((note) => (
        <Alert key={note} color="yellow" py="xs">
          {note}
        </Alert>
      ))}
      <GazePlot gaze={preview.gaze} screen={screen} />
    </Stack>
  );
}

export function FilePreview({ id, files }: { id: number; files: File[] }) {
  const project = useProject().id;
  const [screen, setScreen] = useLocalStorage({
    key: "tracker-screen",
    defaultValue: USUAL_SCREEN,
    getInitialValueInEffect: false,
  });
  const [mapping, setMapping] = useState<MappingDraft>();
  const [part, setPart] = useState("");
  const [asked] = useDebouncedValue(
    useMemo(() => ({ screen, mapping, part }), [screen, mapping, part]),
    250,
  );
  const query = useQuery({
    queryKey: [project, "tracker-file", id, asked],
    queryFn: ({ signal }) => fetchPreview(project, files, asked, signal),
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const suggested = query.data?.needs_mapping ? query.data.suggested_mapping : undefined;
  useEffect(() => {
    if (suggested) setMapping((current) => current ?? suggested);
  }, [suggested]);
  const isBehind = query.isFetching || asked.mapping !== mapping;

  return (
    <Loaded query={query}>
      {(preview) => (
        <Grid>
          <Grid.Col span={{ base: 12, md: 4 }}>
            <Stack>
              <Card>
                <Title order={3} mb="xs">
                  Screen
                </Title>
                <ScreenFields screen={screen} onChange={setScreen} />
                {(part || preview.problem?.includes("--part")) && (
                  <TextInput
                    mt="xs"
                    label="Recording or stream"
                    value={part}
                    onChange={(event) => setPart(event.currentTarget.value)}
                  />
                )}
              </Card>
              {preview.columns.length > 0 && (
                <Card>
                  <Group justify="space-between">
                    <Title order={3}>Columns</Title>
                    <Switch
                      label="Map them myself"
                      labelPosition="left"
                      checked={Boolean(mapping)}
                      onChange={() => setMapping(mapping ? undefined : preview.suggested_mapping)}
                    />
                  </Group>
                  {mapping && <MappingForm columns={preview.columns} mapping={mapping} onChange={setMapping} />}
                </Card>
              )}
            </Stack>
          </Grid.Col>
          <Grid.Col span={{ base: 12, md: 8 }}>
            <Stack>
              <Card aria-busy={isBehind}>
                <Group gap="xs" mb="sm">
                  <Title order={3} style={{ overflowWrap: "anywhere" }}>
                    {preview.name}
                  </Title>
                  {preview.format && <Badge color="teal">{preview.format}</Badge>}
                  {isBehind && <Loader size={14} color="dark.2" />}
                  {preview.is_partial && (
                    <Text size="xs" c="dimmed" ml="auto">
                      The start of the file
                    </Text>
                  )}
                </Group>
                <Outcome
                  preview={preview}
                  screen={asked.screen}
                  awaitsColumns={Boolean(mapping && (!isComplete(mapping) || (preview.needs_mapping && isBehind)))}
                />
              </Card>
              {preview.columns.length > 0 && (mapping || !preview.gaze) && (
                <FirstRows preview={preview} mapping={mapping} />
              )}
              {preview.gaze && <UseIt name={preview.name} gaze={preview.gaze} asked={asked} />}
            </Stack>
          </Grid.Col>
        </Grid>
      )}
    </Loaded>
  );
}
