import { Divider, Group, Text } from "@mantine/core";
import { IconEyeOff } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { PageBar } from "../../shell/PageBar";
import { useShortcuts } from "../../shell/shortcuts";
import { EmptyState, Loaded } from "../../shell/states";
import { SeriesRail } from "../../viewer/SeriesRail";
import { ViewerToolbar } from "../../viewer/ViewerToolbar";
import { ViewportGrid } from "../../viewer/ViewportGrid";
import { type Showing, type Station, TARGET_SECONDS } from "../capture/station";
import type { Recording, WindowLink } from "../capture/windows";
import { KeyButton } from "../parts";
import { useStore } from "../queries";
import classes from "../room.module.css";
import { Target } from "../setup/Target";
import { FullScreenButton, RecordingSign, StatusLine } from "./signs";
import { useLinkedWindows } from "./useLinkedWindows";
import type { StudyViewer } from "./useStudyViewer";

interface Props extends StudyViewer {
  station: Station;
  link: WindowLink;
  recording: Recording;
  warnings: string[];
  onPause: () => void;
  onFinish: () => void;
  /** More buttons. */
  children?: ReactNode;
}

function DriftCheck({ station, aim }: { station: Station; aim: number }) {
  function gone(showing: Showing) {
    station.log.aim(null);
    if (showing.end - showing.start > TARGET_SECONDS / 2) station.checkDrift(showing);
  }
  return (
    <div className={classes.blank}>
      {aim === station.screen ? (
        <Target at={{ x: 0.5, y: 0.5 }} onShown={station.log.aim} onGone={gone} />
      ) : (
        <Text c="dimmed">Look at the dot on screen {aim + 1}.</Text>
      )}
    </div>
  );
}

/** A window while it records: the images, and no mark of gaze or of any label. */
export function Stage({ station, link, recording, warnings, viewer, series, onPause, onFinish, children }: Props) {
  const { device } = useStore(station);
  useLinkedWindows(viewer, link);
  useShortcuts("Reading", [
    { keys: "Space", label: "Pause", run: onPause },
    { keys: "Shift+Enter", label: "Finish the study", run: onFinish },
  ]);
  const held = (
    <EmptyState icon={IconEyeOff} title="These images are held">
      An admin has to look at them before they can be read.
    </EmptyState>
  );
  return (
    <>
      <PageBar title={viewer.view?.series.study_name} description={<RecordingSign on />}>
        <ViewerToolbar viewer={viewer} series={series.data ?? []} />
        <Divider orientation="vertical" my={10} />
        <Group gap={2}>
          {children}
          <FullScreenButton />
        </Group>
        <KeyButton size="xs" variant="default" keys="Space" onClick={onPause}>
          Pause
        </KeyButton>
        <KeyButton size="xs" keys="⇧ Enter" onClick={onFinish}>
          Finish
        </KeyButton>
      </PageBar>
      {recording.aim === undefined ? (
        <Loaded query={series}>
          {(all) => (
            <div className={classes.row}>
              {all.length > 1 && <SeriesRail viewer={viewer} series={all} />}
              {all.length ? <ViewportGrid viewer={viewer} series={all} onDrawn={station.log.draw} /> : held}
            </div>
          )}
        </Loaded>
      ) : (
        <DriftCheck station={station} aim={recording.aim} />
      )}
      <StatusLine source={`Gaze: ${device ?? "none"}`} warnings={warnings} />
    </>
  );
}
