import { ActionIcon, Alert, Button, Divider, Group, Text, Tooltip } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { IconEyeOff, IconInfoCircle } from "@tabler/icons-react";
import { useEffect, useEffectEvent } from "react";
import { Link, useParams, useSearchParams } from "react-router";
import { PageBar } from "../shell/PageBar";
import { useProject } from "../shell/session";
import { useShortcuts } from "../shell/shortcuts";
import { EmptyState, Loaded } from "../shell/states";
import { hang } from "../viewer/hanging";
import { SeriesRail } from "../viewer/SeriesRail";
import { type Series, useStudySeries } from "../viewer/series";
import { loadRenderer } from "../viewer/useDrawing";
import { useViewer, type Viewer } from "../viewer/useViewer";
import { ViewerToolbar } from "../viewer/ViewerToolbar";
import { ViewportGrid } from "../viewer/ViewportGrid";
import { atSlice } from "../viewer/view";
import { useStudy } from "./queries";
import { ReferenceOverlay, slicesOf, useReferences } from "./references";
import { StudyDetails } from "./StudyDetails";

loadRenderer();

/** Opens the series and slice that the address names, or else the study's usual hanging. */
function useOpening(viewer: Viewer, series: Series[]) {
  const [address] = useSearchParams();
  const open = useEffectEvent((address: URLSearchParams) => {
    const named = series.find(({ id }) => id === address.get("series"));
    const slice = Number.parseInt(address.get("slice") ?? "", 10);
    viewer.open(named ? [named] : hang(series));
    if (named && slice >= 0) viewer.change((view) => atSlice(view, slice));
  });
  useEffect(() => open(address), [address]);
}

function StudyViewer({ studyId, series }: { studyId: string; series: Series[] }) {
  const { href } = useProject();
  const study = useStudy(studyId).data;
  const viewer = useViewer();
  const references = useReferences(studyId);
  const [outlined, setOutlined] = useLocalStorage({ key: "gazemark:show-references", defaultValue: true });
  const [detailed, setDetailed] = useLocalStorage({
    key: "gazemark:show-details",
    defaultValue: true,
    getInitialValueInEffect: false,
  });
  useOpening(viewer, series);
  useShortcuts("Study", [
    { keys: "d", label: "Show or hide the details", run: () => setDetailed(!detailed) },
    { keys: "m", label: "Show or hide reference masks and boxes", run: () => setOutlined(!outlined) },
  ]);
  const drawnOn = ({ id }: Series) => references.filter((reference) => outlined && reference.series === id);
  const about = study && [study.patient ?? "Unknown patient", study.description].filter(Boolean).join(" · ");
  return (
    <>
      <PageBar title={study?.name} description={about} back={{ to: href("studies"), label: "Studies" }}>
        <ViewerToolbar viewer={viewer} series={series} />
        <Divider orientation="vertical" my={10} />
        <Tooltip label="Details (D)">
          <ActionIcon
            size={32}
            aria-label="Details"
            aria-pressed={detailed}
            variant={detailed ? "light" : "subtle"}
            onClick={() => setDetailed(!detailed)}
          >
            <IconInfoCircle size={18} stroke={1.6} />
          </ActionIcon>
        </Tooltip>
      </PageBar>
      {viewer.view?.series.held && (
        <Alert color="yellow" radius={0} py={6} flex="none">
          <Group justify="space-between">
            <Text size="sm">This series is held, and only admins can see it. {viewer.view.series.hold_reason}</Text>
            <Button component={Link} to={href("studies/held")} size="compact-xs" variant="default">
              Check held images
            </Button>
          </Group>
        </Alert>
      )}
      <Group flex={1} mih={0} gap={0} wrap="nowrap" align="stretch">
        {series.length > 1 && <SeriesRail viewer={viewer} series={series} />}
        <ViewportGrid
          viewer={viewer}
          series={series}
          markedSlices={(one) => drawnOn(one).flatMap(slicesOf)}
          overlay={(shown) => <ReferenceOverlay shown={shown} references={drawnOn(shown.view.series)} />}
        />
        {detailed && <StudyDetails {...{ study, series, viewer, references, outlined, setOutlined }} />}
      </Group>
    </>
  );
}

export default function StudyPage() {
  const studyId = useParams().studyId as string;
  const { isAdmin } = useProject();
  const study = useStudy(studyId);
  return (
    <Loaded query={useStudySeries(studyId)}>
      {(all) => {
        const series = all.filter(({ held }) => isAdmin || !held);
        if (series.length) return <StudyViewer key={studyId} studyId={studyId} series={series} />;
        return (
          <Loaded query={study}>
            {() => (
              <EmptyState icon={IconEyeOff} title="These images are held">
                They may show a patient's name in the pixels. They appear once an admin has looked at them.
              </EmptyState>
            )}
          </Loaded>
        );
      }}
    </Loaded>
  );
}
