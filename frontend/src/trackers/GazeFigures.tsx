import { SimpleGrid, Text } from "@mantine/core";
import { formatDuration, formatPercent } from "../shell/format";
import type { GazeSummary } from "./preview";

export function GazeFigures({ gaze }: { gaze: GazeSummary }) {
  const figures = {
    Samples: gaze.samples.toLocaleString("en"),
    Length: formatDuration(gaze.seconds),
    "Real rate": gaze.rate_hz === null ? "–" : `${Number(gaze.rate_hz.toPrecision(3)).toLocaleString("en")} Hz`,
    Lost: formatPercent(gaze.loss, 1),
    Precision: gaze.precision_degrees === null ? "–" : `${gaze.precision_degrees.toFixed(2)}°`,
  };
  return (
    <SimpleGrid cols={5} component="dl" m={0}>
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <Text component="dt" size="xs" c="dimmed">
            {name}
          </Text>
          <Text component="dd" fw={600}>
            {value}
          </Text>
        </div>
      ))}
    </SimpleGrid>
  );
}
