import { Button, Card, Grid, Stack, Title } from "@mantine/core";
import { IconBroadcast, IconDownload, IconEye, IconPlayerPlay } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "react-router";
import { api, data, type Schemas } from "../api/client";
import { queryClient } from "../api/queries";
import { useCounts } from "../review/annotations";
import { formatCount, formatDateTime, formatDuration } from "../shell/format";
import { useJobEnded } from "../shell/jobs";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { Loaded } from "../shell/states";
import { Dictation } from "./Dictation";
import { GazeQuality } from "./GazeQuality";
import { Processing } from "./Processing";
import { ReaderSelect } from "./ReaderSelect";
import { ReadingLabels } from "./ReadingLabels";

type Reading = Schemas["ReadingDetail"];

function Header({ reading }: { reading: Reading }) {
  const { id, href, role, isAdmin } = useProject();
  const proposed = useCounts({ reading: reading.id }).data?.proposed;
  const live = reading.status === "recording" || reading.status === "paused";
  const pages = live
    ? [{ name: "Watch live", to: "watch", Icon: IconBroadcast }].filter(() => isAdmin)
    : [
        { name: "Replay", to: "replay", Icon: IconPlayerPlay },
        { name: "Attention", to: "attention", Icon: IconEye },
      ];
  const facts = [
    reading.simulated && "Simulated",
    reading.reader?.name,
    formatDuration(reading.duration),
    reading.gaze_source !== "simulated" && reading.gaze_source && `gaze from ${reading.gaze_source}`,
    !reading.has_audio && "no audio",
    reading.status === "abandoned" && "closed after its reader left",
    formatDateTime(reading.created_at),
  ];
  return (
    <PageHeader
      title={`Reading of ${reading.name}`}
      description={facts.filter(Boolean).join(" · ")}
      back={{ to: href("readings"), label: "Readings" }}
    >
      {isAdmin && reading.kind === "imported" && <ReaderSelect reading={reading} />}
      {pages.map(({ name, to, Icon }) => (
        <Button key={to} variant="default" component={Link} to={to} leftSection={<Icon size={16} />}>
          {name}
        </Button>
      ))}
      {isAdmin && !live && (
        <Button
          variant="default"
          component="a"
          href={`/api/v1/projects/${id}/readings/${reading.id}/download/`}
          leftSection={<IconDownload size={16} />}
        >
          Download
        </Button>
      )}
      {role !== "reader" && Boolean(proposed) && (
        <Button component={Link} to={href(`review?reading=${reading.id}`)}>
          Review {formatCount(proposed ?? 0, "label")}
        </Button>
      )}
    </PageHeader>
  );
}

export default function ReadingPage() {
  const { id, path } = useProject();
  const readingId = useParams().readingId as string;
  const query = useQuery({
    queryKey: [id, "readings", readingId],
    queryFn: () =>
      data(api.GET("/api/v1/projects/{project_id}/readings/{id}/", { params: { path: { ...path, id: readingId } } })),
  });
  useJobEnded(({ subject }) => {
    if (subject !== readingId) return;
    for (const key of ["readings", "annotations", "annotation-counts"]) {
      queryClient.invalidateQueries({ queryKey: [id, key] });
    }
  });
  return (
    <Loaded query={query}>
      {(reading) => (
        <>
          <Header reading={reading} />
          <Grid>
            <Grid.Col span={reading.has_audio ? 7 : 12}>
              <Stack>
                <Card>
                  <Processing readingId={readingId} />
                </Card>
                {reading.quality.map((quality, screen) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: a screen is known by its number.
                  <Card key={screen}>
                    <Title order={2} size="h3" mb="sm">
                      Gaze quality{reading.quality.length > 1 && `, screen ${screen + 1}`}
                    </Title>
                    <GazeQuality quality={quality} />
                  </Card>
                ))}
                <ReadingLabels readingId={readingId} />
              </Stack>
            </Grid.Col>
            {reading.has_audio && (
              <Grid.Col span={5}>
                <Dictation reading={reading} />
              </Grid.Col>
            )}
          </Grid>
        </>
      )}
    </Loaded>
  );
}
