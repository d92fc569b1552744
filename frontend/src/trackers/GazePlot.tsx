import { Stack, Text } from "@mantine/core";
import { formatClock } from "../shell/format";
import { MARK_COLORS } from "../shell/theme";
import type { GazeSummary, Screen } from "./preview";

const LINE = { fill: "none", vectorEffect: "non-scaling-stroke" } as const;
const BORDER = "var(--mantine-color-dark-4)";
const LISTED_STIMULI = 4;

/** A path that breaks where gaze was lost. */
function pathOf(trace: GazeSummary["trace"]): string {
  return trace.map((row, index) => (row ? `${trace[index - 1] ? "L" : "M"}${row[1]} ${row[2]}` : "")).join("");
}

/** The screen, with the gaze's path, its fixations and the places of the stimuli. */
export function GazePlot({ gaze, screen }: { gaze: GazeSummary; screen: Screen }) {
  const { width_px: width, height_px: height } = screen;
  const margin = width * 0.02;
  const rects = new Map(gaze.stimuli.flatMap(({ rect }) => (rect ? [[rect.join(), rect] as const] : [])));
  const shown = gaze.stimuli.slice(0, LISTED_STIMULI).map(({ name, start }) => `${name} from ${formatClock(start)}`);
  return (
    <Stack gap={4}>
      <svg
        role="img"
        aria-label="The gaze on the screen"
        viewBox={`${-margin} ${-margin} ${width + 2 * margin} ${height + 2 * margin}`}
        style={{ maxHeight: "46vh" }}
      >
        <rect {...LINE} width={width} height={height} fill="var(--mantine-color-dark-9)" stroke={BORDER} />
        {[...rects].map(([key, [x, y, across, down]]) => (
          <rect key={key} {...LINE} x={x} y={y} width={across} height={down} stroke="gray" strokeDasharray="4 4" />
        ))}
        <path {...LINE} d={pathOf(gaze.trace)} stroke={MARK_COLORS.gaze} opacity={0.45} />
        {gaze.fixations.map(([seconds = 0, x, y]) => (
          <circle
            key={`${seconds} ${x} ${y}`}
            cx={x}
            cy={y}
            r={width * 0.014 * Math.sqrt(Math.min(seconds, 2))}
            fill={MARK_COLORS.gaze}
            opacity={0.45}
          />
        ))}
      </svg>
      <Text size="xs" c="dimmed" ta="center">
        Circles are fixations, larger when longer. Check that they lie where the reader looked, and not mirrored.
      </Text>
      {shown.length > 0 && (
        <Text size="sm" mt="xs" style={{ overflowWrap: "anywhere" }}>
          Shown: {shown.join(", ")}
          {gaze.stimuli.length > LISTED_STIMULI && ", and more"}
        </Text>
      )}
    </Stack>
  );
}
