import { Badge, Group, Stack, Text } from "@mantine/core";
import { formatAgo } from "../../shell/format";
import { MARK_COLORS } from "../../shell/theme";
import type { Accuracy, Calibration } from "../capture/setup";
import classes from "../room.module.css";

const VERDICTS: Record<Accuracy["verdict"], { label: string; color: string; advice: string }> = {
  good: { label: "Good", color: "teal", advice: "" },
  fair: { label: "Fair", color: "yellow", advice: "Small lesions may be missed. Another try may do better." },
  poor: { label: "Poor", color: "red", advice: "Check the light and how you sit, then calibrate again." },
};

/** Each target, with a line to where the gaze lay. */
function ErrorMap({ targets }: Pick<Accuracy, "targets">) {
  const [width, height] = [targets[0].x * 2, targets[0].y * 2];
  const radius = width / 70;
  return (
    <svg className={classes.errorMap} viewBox={`0 0 ${width} ${height}`} role="img" aria-label="Error at each target">
      {targets.map(({ x, y, gaze, error_degrees }) => (
        <g key={`${x},${y}`} stroke={gaze ? "var(--mantine-color-dark-2)" : MARK_COLORS.rejected}>
          <title>{error_degrees === null ? "Not seen" : `${error_degrees.toFixed(1)}°`}</title>
          <circle cx={x} cy={y} r={radius * 2} fill="transparent" />
          {gaze && <line x1={x} y1={y} x2={gaze[0]} y2={gaze[1]} stroke={MARK_COLORS.gaze} />}
          {gaze && <circle cx={gaze[0]} cy={gaze[1]} r={radius} fill={MARK_COLORS.gaze} stroke="none" />}
        </g>
      ))}
    </svg>
  );
}

export function CalibrationReport({ calibration: { accuracy, made } }: { calibration: Calibration }) {
  const { label, color, advice } = VERDICTS[accuracy.verdict];
  const missed = accuracy.targets.filter(({ gaze }) => !gaze).length;
  return (
    <Group wrap="nowrap" role="status" aria-label="Calibration report">
      <ErrorMap targets={accuracy.targets} />
      <Stack gap={2}>
        <Group gap="xs">
          <Text fw={600}>
            {accuracy.error_degrees.toFixed(2)}° · {accuracy.error_mm.toFixed(1)} mm
          </Text>
          <Badge color={color}>{label}</Badge>
        </Group>
        <Text size="xs" c="dimmed">
          Mean error at {accuracy.targets.length - missed} targets{missed > 0 && `, with ${missed} not seen`}, measured{" "}
          {formatAgo(new Date(made).toISOString())}. {advice}
        </Text>
      </Stack>
    </Group>
  );
}
