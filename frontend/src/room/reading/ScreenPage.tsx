import { Alert, Button, Group, Text, Title } from "@mantine/core";
import { IconDeviceDesktopQuestion } from "@tabler/icons-react";
import { useState } from "react";
import { useParams } from "react-router";
import { PageBar } from "../../shell/PageBar";
import { useShortcuts } from "../../shell/shortcuts";
import { EmptyState } from "../../shell/states";
import { hang } from "../../viewer/hanging";
import type { Series } from "../../viewer/series";
import { Follower } from "../capture/follower";
import { type Command, MOST_SCREENS } from "../capture/windows";
import { useStore, useUplink } from "../queries";
import type { TargetCount } from "../setup/CalibrationRun";
import { GazeStep } from "../setup/GazeStep";
import { MonitorStep } from "../setup/MonitorStep";
import { Sheet } from "../setup/Sheet";
import { Stage } from "./Stage";
import { FullScreenButton, RecordingSign } from "./signs";
import { useRunning } from "./useRunning";
import { useStudyViewer } from "./useStudyViewer";

/** What the main window does not open on, if there is any. */
function theRest(series: Series[]): Series[] {
  const taken = hang(series);
  const rest = series.filter((one) => !taken.includes(one));
  return hang(rest.length ? rest : series);
}

function Standby({ follower, onResume }: { follower: Follower; onResume: () => void }) {
  const { station } = follower;
  const { setup } = useStore(station);
  const { problem } = useStore(follower);
  const [targets, setTargets] = useState<TargetCount>();
  const ready = setup.confirmed && !station.obstacle;
  useShortcuts("Reading", [{ keys: "Space", label: "Resume", run: onResume }], ready && !targets);
  return (
    <>
      <PageBar title={`Screen ${station.screen + 1}`} description={<RecordingSign on={false} />}>
        <FullScreenButton />
      </PageBar>
      <Sheet>
        <Title order={2} size="h1">
          {ready ? "This screen is ready" : "Set up this screen"}
        </Title>
        <Text size="sm" c="dimmed" mt={4} mb="md">
          {ready ? "It shows the study while the main window records." : "First move this window to its monitor."}
        </Text>
        {problem && (
          <Alert color="orange" mb="md">
            {problem}
          </Alert>
        )}
        <MonitorStep station={station} />
        <GazeStep station={station} targets={targets} setTargets={setTargets} />
        {!ready && (
          <Group mt="md" wrap="nowrap">
            <Text size="sm" c="dimmed" flex={1} role="status">
              {station.obstacle}
            </Text>
            <Button disabled={station.obstacle !== undefined} onClick={() => station.choose({ confirmed: true })}>
              Use this screen
            </Button>
          </Group>
        )}
      </Sheet>
    </>
  );
}

function Screen({ follower }: { follower: Follower }) {
  const { station, link } = follower;
  const { recording, warnings } = useStore(follower);
  // Kept over a pause, and the reader's view with it.
  const [studyId, setStudyId] = useState<string>();
  if (recording && recording.study !== studyId) setStudyId(recording.study);
  const study = useStudyViewer(studyId, theRest);
  const ask = (command: Command) => () => link.tell({ type: "command", command });
  if (!recording) return <Standby follower={follower} onResume={ask("resume")} />;
  return (
    <Stage {...study} {...{ station, link, recording, warnings }} onPause={ask("pause")} onFinish={ask("finish")} />
  );
}

function RunningScreen({ screen }: { screen: number }) {
  const uplink = useUplink();
  const follower = useRunning(() => new Follower(uplink, screen));
  return follower && <Screen follower={follower} />;
}

export default function ScreenPage() {
  const screen = Number(useParams().number) - 1;
  if (Number.isInteger(screen) && screen > 0 && screen < MOST_SCREENS)
    return <RunningScreen key={screen} screen={screen} />;
  return (
    <EmptyState icon={IconDeviceDesktopQuestion} title="No such screen">
      Open further windows from the reading room.
    </EmptyState>
  );
}
