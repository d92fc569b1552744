import { Button, Group, Kbd, Stack, Text, Title } from "@mantine/core";
import { IconShieldCheck } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { Link } from "react-router";
import { api, data } from "../api/client";
import { Confirm } from "../shell/Confirm";
import { formatCount } from "../shell/format";
import { PageBar } from "../shell/PageBar";
import { useProject } from "../shell/session";
import { useShortcuts } from "../shell/shortcuts";
import { EmptyState, Loaded } from "../shell/states";
import { sliceCount } from "../viewer/geometry";
import { SeriesRail } from "../viewer/SeriesRail";
import { type Series, seriesName } from "../viewer/series";
import { useViewer } from "../viewer/useViewer";
import { ViewerToolbar } from "../viewer/ViewerToolbar";
import { ViewportGrid } from "../viewer/ViewportGrid";
import { refreshStudies, useStudySummary } from "./queries";

const SERIES = "/api/v1/projects/{project_id}/series/";

function Verdict({ series, seen }: { series: Series; seen: boolean }) {
  const { id, path } = useProject();
  const [deleting, setDeleting] = useState(false);
  const params = { path: { ...path, id: series.id } };
  const release = useMutation({
    mutationFn: () => api.POST(`${SERIES}{id}/release/`, { params }),
    onSuccess: () => refreshStudies(id),
  });
  const reject = () => api.DELETE(`${SERIES}{id}/`, { params }).then(() => refreshStudies(id));
  useShortcuts("Held images", [
    { keys: "a", label: "Release: it names nobody", run: () => seen && release.isIdle && release.mutate() },
    { keys: "r", label: "Delete it", run: () => setDeleting(true) },
  ]);
  return (
    <>
      <div>
        <Title order={2} size="h4">
          {seriesName(series)}
        </Title>
        <Text size="xs" c="dimmed">
          {series.study_name}
        </Text>
      </div>
      <Text size="sm" c="yellow.3">
        {series.hold_reason}
      </Text>
      <Text size="sm" c="dimmed">
        Look at {sliceCount(series) > 1 ? `all ${sliceCount(series)} images` : "the image"} for a name, an id, a date or
        a hospital. Faint text may show only in another window.
      </Text>
      <Button
        disabled={!seen}
        loading={release.isPending}
        justify="space-between"
        rightSection={<Kbd size="xs">A</Kbd>}
        onClick={() => release.mutate()}
      >
        It names nobody: release
      </Button>
      <Button
        variant="default"
        justify="space-between"
        rightSection={<Kbd size="xs">R</Kbd>}
        onClick={() => setDeleting(true)}
      >
        Delete it
      </Button>
      {deleting && (
        <Confirm title="Delete this series?" action="Delete" onConfirm={reject} onClose={() => setDeleting(false)}>
          Its images are removed for good. The study's other series stay.
        </Confirm>
      )}
    </>
  );
}

function Checking({ held }: { held: Series[] }) {
  const { href } = useProject();
  const total = useStudySummary().data?.held_series ?? held.length;
  const viewer = useViewer();
  const [drawnId, setDrawnId] = useState<string>();
  const current = held.find(({ id }) => id === viewer.view?.series.id);
  useEffect(() => {
    if (!current) viewer.show(held[0], { slice: 0 });
  }, [current, held, viewer.show]);
  return (
    <>
      <PageBar
        title="Held images"
        description={`${formatCount(total, "series", "series")} to check`}
        back={{ to: href("studies"), label: "Studies" }}
      >
        <ViewerToolbar viewer={viewer} />
      </PageBar>
      <Group flex={1} mih={0} gap={0} wrap="nowrap" align="stretch">
        <SeriesRail viewer={viewer} series={held} />
        {/* Captions would cover the corners, where burned-in text usually is. */}
        <ViewportGrid viewer={viewer} captions={false} onDrawn={(_, drawn) => setDrawnId(drawn?.series.id)} />
        <Stack
          component="aside"
          w={280}
          flex="none"
          p="md"
          gap="sm"
          style={{ borderLeft: "1px solid var(--mantine-color-dark-5)" }}
        >
          {current && <Verdict key={current.id} series={current} seen={drawnId === current.id} />}
        </Stack>
      </Group>
    </>
  );
}

export default function HeldPage() {
  const { id, path, href } = useProject();
  // One page is enough: each verdict brings the next series into it.
  const held = useQuery({
    queryKey: [id, "series", "held"],
    queryFn: () => data(api.GET(SERIES, { params: { path, query: { held: true } } })),
    gcTime: 0,
  });
  const back = (
    <Button component={Link} to={href("studies")} variant="default">
      Back to studies
    </Button>
  );
  return (
    <Loaded query={held}>
      {({ results }) =>
        results.length ? (
          <Checking held={results} />
        ) : (
          <EmptyState icon={IconShieldCheck} color="teal" title="No images are held" action={back}>
            Images that may have text burned in wait here after an import, until an admin has looked at them.
          </EmptyState>
        )
      }
    </Loaded>
  );
}
