import { Button, Group, SegmentedControl, Text } from "@mantine/core";
import { IconEye } from "@tabler/icons-react";
import { useState } from "react";
import { useShortcuts } from "../../shell/shortcuts";
import type { Station } from "../capture/station";
import { KeyButton } from "../parts";
import { useStore } from "../queries";
import { SOURCES, type SourceName } from "../sources/source";
import { CalibrationReport } from "./CalibrationReport";
import { CalibrationRun, type TargetCount } from "./CalibrationRun";
import { Step } from "./Step";

const CHOICES = SOURCES.map(({ name, title }) => ({ value: name, label: title }));

interface Props {
  station: Station;
  /** The calibration that is running, if any. */
  targets?: TargetCount;
  setTargets: (count?: TargetCount) => void;
}

export function GazeStep({ station, targets, setTargets }: Props) {
  const { setup, device, seesGaze, elsewhere } = useStore(station);
  const [problem, setProblem] = useState<string>();
  const { description, lostWarning, Panel } = station.plugin;
  const canCalibrate = station.isTracked && device !== undefined && !elsewhere;
  useShortcuts("Gaze", [{ keys: "c", label: "Calibrate", run: () => setTargets(9) }], canCalibrate && !targets);

  function calibrated(problem?: string) {
    setProblem(problem);
    setTargets(undefined);
  }
  const choice = (
    <SegmentedControl
      size="xs"
      aria-label="Gaze source"
      data={CHOICES}
      value={setup.source}
      onChange={(name) => station.chooseSource(name as SourceName)}
    />
  );
  return (
    <Step title="Gaze" icon={IconEye} done={!station.obstacle} aside={choice}>
      {Panel ? (
        <Panel screen={station.screen} device={device} />
      ) : (
        <Text size="sm" c="dimmed">
          {description}
        </Text>
      )}
      {canCalibrate && (
        <>
          {setup.calibration?.device === device && <CalibrationReport calibration={setup.calibration} />}
          {(problem || !seesGaze) && (
            <Text size="sm" c="orange.3" role="alert">
              {problem ?? `${lostWarning}.`}
            </Text>
          )}
          <Group gap="xs">
            <KeyButton size="xs" variant="default" keys="C" onClick={() => setTargets(9)}>
              Calibrate with 9 points
            </KeyButton>
            <Button
              size="xs"
              variant="default"
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => setTargets(5)}
            >
              Calibrate with 5 points
            </Button>
          </Group>
        </>
      )}
      {targets && <CalibrationRun station={station} count={targets} onEnd={calibrated} />}
    </Step>
  );
}
