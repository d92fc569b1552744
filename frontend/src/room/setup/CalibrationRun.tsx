import { Loader, Portal, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { type Showing, type Station, TARGET_SECONDS } from "../capture/station";
import classes from "../room.module.css";
import { Target } from "./Target";

const [NEAR, MIDDLE, FAR] = [0.1, 0.5, 0.9];
const PATTERNS = {
  5: [
    [MIDDLE, MIDDLE],
    [NEAR, NEAR],
    [FAR, NEAR],
    [FAR, FAR],
    [NEAR, FAR],
  ],
  9: [
    [MIDDLE, MIDDLE],
    [NEAR, NEAR],
    [MIDDLE, NEAR],
    [FAR, NEAR],
    [FAR, MIDDLE],
    [FAR, FAR],
    [MIDDLE, FAR],
    [NEAR, FAR],
    [NEAR, MIDDLE],
  ],
};

export type TargetCount = keyof typeof PATTERNS;

interface Props {
  station: Station;
  count: TargetCount;
  /** With the reason, if it failed. */
  onEnd: (problem?: string) => void;
}

/** Covers the page, says what to do, shows the targets in turn, and has the server fit them. */
export function CalibrationRun({ station, count, onEnd }: Props) {
  const [step, setStep] = useState(-1);
  const showings = useRef<Showing[]>([]);
  const [page] = useState(() => station.locator.position());
  useWindowEvent("keydown", (event) => event.key === "Escape" && onEnd());

  const fit = useEffectEvent(() => {
    const { left, top, ratio } = station.locator.position();
    if (Math.hypot(left - page.left, top - page.top) > 2 || ratio !== page.ratio) {
      return onEnd("The window moved during the calibration. Calibrate again.");
    }
    station.calibrate(showings.current).then(
      () => onEnd(),
      (error: Error) => onEnd(error.message),
    );
  });
  useEffect(() => {
    if (step === count) return fit();
    const timer = setTimeout(() => setStep(step + 1), TARGET_SECONDS * 1000);
    return () => clearTimeout(timer);
  }, [step, count]);

  const [x, y] = PATTERNS[count][step] ?? [];
  return (
    <Portal>
      <div className={classes.curtain} role="dialog" aria-label="Calibration">
        {step < 0 && <Text c="dimmed">Look at each dot until it moves. Esc cancels.</Text>}
        {x !== undefined && <Target key={step} at={{ x, y }} onGone={(showing) => showings.current.push(showing)} />}
        {step === count && <Loader size="sm" color="dark.2" />}
      </div>
    </Portal>
  );
}
