import { ActionIcon, Alert, Button, Group, NavLink, Stack, Switch, Text, Title } from "@mantine/core";
import { IconShape, IconTrash, IconVectorSpline } from "@tabler/icons-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api } from "../api/client";
import { queryClient } from "../api/queries";
import { Confirm } from "../shell/Confirm";
import { formatDuration, formatName } from "../shell/format";
import { useProject } from "../shell/session";
import { formatValue } from "../viewer/Captions";
import { type Series, seriesName } from "../viewer/series";
import type { Viewer } from "../viewer/useViewer";
import { atSlice } from "../viewer/view";
import { STUDIES, type Study } from "./queries";
import { REFERENCES, type Reference } from "./references";

function factsOf(series: Series): [string, string | false][] {
  const [slices, rows, columns] = series.shape;
  const [between, down, across] = series.spacing.map(formatValue);
  return [
    ["Modality", series.modality],
    ["Plane", formatName(series.plane)],
    ["Size", slices > 1 ? `${columns} × ${rows} × ${slices}` : `${columns} × ${rows}`],
    ["Pixel", series.calibrated ? `${across} × ${down} mm` : "No scale"],
    ["Slice step", slices > 1 && series.calibrated && `${between} mm${series.origins ? " on average" : ""}`],
    [
      "Values",
      series.channels > 1
        ? "Colour"
        : `${formatValue(series.minimum)} to ${formatValue(series.maximum)} ${series.unit}`,
    ],
    ["b-value", series.b_value !== null && `${series.b_value} s/mm²`],
    ["Echo time", series.echo_time !== null && `${series.echo_time} ms`],
    ["Time in study", (series.seconds ?? 0) > 0 && formatDuration(series.seconds as number)],
  ];
}

function SeriesFacts({ series }: { series: Series }) {
  return (
    <Stack gap={6}>
      <Title order={2} size="h4" style={{ overflowWrap: "anywhere" }}>
        {seriesName(series)}
      </Title>
      {factsOf(series)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <Group key={name} justify="space-between" gap="xs" fz="xs">
            <Text inherit c="dimmed">
              {name}
            </Text>
            {value}
          </Group>
        ))}
      {series.notes.map((note) => (
        <Alert key={note} color="yellow" p="xs">
          <Text size="xs">{note}</Text>
        </Alert>
      ))}
    </Stack>
  );
}

interface Props {
  study?: Study;
  series: Series[];
  viewer: Viewer;
  references: Reference[];
  outlined: boolean;
  setOutlined: (outlined: boolean) => void;
}

function ReferenceList({ series, viewer, references, outlined, setOutlined }: Props) {
  const { id, path, isAdmin } = useProject();
  const [deleting, setDeleting] = useState<Reference>();

  function visit(reference: Reference) {
    const target = series.find(({ id }) => id === reference.series);
    if (target && target.id !== viewer.view?.series.id) viewer.show(target);
    viewer.change((view) => atSlice(view, (reference.slice_min + reference.slice_max) / 2));
    setOutlined(true);
  }

  async function remove(reference: Reference) {
    await api.DELETE(`${REFERENCES}{id}/`, { params: { path: { ...path, id: reference.id } } });
    await queryClient.invalidateQueries({ queryKey: [id, "references"] });
  }

  return (
    <Stack gap={4}>
      <Group justify="space-between">
        <Title order={2} size="h4">
          References
        </Title>
        <Switch size="xs" aria-label="Show references" checked={outlined} onChange={() => setOutlined(!outlined)} />
      </Group>
      {references.map((reference) => {
        const { slice_min, slice_max, has_mask } = reference;
        const Glyph = has_mask ? IconVectorSpline : IconShape;
        return (
          <Group key={reference.id} gap={0} wrap="nowrap" mx={-8}>
            <NavLink
              component="button"
              label={reference.label || (has_mask ? `Mask ${reference.value ?? ""}` : "Box")}
              description={
                slice_min === slice_max ? `Slice ${slice_min + 1}` : `Slices ${slice_min + 1} to ${slice_max + 1}`
              }
              leftSection={<Glyph size={16} color={reference.color} />}
              px={8}
              py={4}
              bdrs="md"
              onClick={() => visit(reference)}
            />
            {isAdmin && (
              <ActionIcon aria-label="Delete this reference" c="dimmed" onClick={() => setDeleting(reference)}>
                <IconTrash size={15} />
              </ActionIcon>
            )}
          </Group>
        );
      })}
      {deleting && (
        <Confirm
          title="Delete this reference?"
          action="Delete"
          onConfirm={() => remove(deleting)}
          onClose={() => setDeleting(undefined)}
        >
          The images stay. Importing its file again brings it back.
        </Confirm>
      )}
    </Stack>
  );
}

function DeleteStudy({ study }: { study: Study }) {
  const { path, href } = useProject();
  const navigate = useNavigate();
  const [asking, setAsking] = useState(false);

  async function remove() {
    await api.DELETE(`${STUDIES}{id}/`, { params: { path: { ...path, id: study.id } } });
    await navigate(href("studies"));
  }

  return (
    <>
      <Button
        mt="auto"
        size="xs"
        flex="none"
        variant="subtle"
        color="gray"
        leftSection={<IconTrash size={14} />}
        onClick={() => setAsking(true)}
      >
        Delete study
      </Button>
      {asking && (
        <Confirm title={`Delete ${study.name}?`} action="Delete" onConfirm={remove} onClose={() => setAsking(false)}>
          Its images and references are removed for good. A study that has been read or labelled cannot be deleted.
        </Confirm>
      )}
    </>
  );
}

/** The panel beside the viewer: the active series, the study's references, and deletion. */
export function StudyDetails(props: Props) {
  const { isAdmin } = useProject();
  const { study, viewer, references } = props;
  return (
    <Stack
      component="aside"
      aria-label="Details"
      w={240}
      flex="none"
      p="md"
      gap="lg"
      style={{ overflowY: "auto", borderLeft: "1px solid var(--mantine-color-dark-5)" }}
    >
      {viewer.view && <SeriesFacts series={viewer.view.series} />}
      {references.length > 0 && <ReferenceList {...props} />}
      {isAdmin && study && <DeleteStudy study={study} />}
    </Stack>
  );
}
