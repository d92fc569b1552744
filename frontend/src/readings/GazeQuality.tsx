import { Alert, SimpleGrid, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/client";
import { formatPercent } from "../shell/format";

function figures({ rate_hz, loss, precision_degrees, error_degrees, error_mm }: Schemas["Quality"]) {
  return {
    "Real rate": rate_hz === null ? null : `${rate_hz.toFixed(0)} Hz`,
    Lost: formatPercent(loss, 1),
    Precision: precision_degrees === null ? null : `${precision_degrees.toFixed(2)}°`,
    "Calibration error": error_degrees === null ? null : `${error_degrees.toFixed(1)}°, ${error_mm?.toFixed(0)} mm`,
  };
}

/** The quality report of one screen's gaze. */
export function GazeQuality({ quality }: { quality: Schemas["Quality"] }) {
  return (
    <Stack gap="xs">
      <SimpleGrid cols={4}>
        {Object.entries(figures(quality)).map(([name, figure]) => (
          <div key={name}>
            <Text size="xs" c="dimmed">
              {name}
            </Text>
            <Text size={figure ? "md" : "sm"} fw={figure ? 550 : undefined} c={figure ? undefined : "dimmed"}>
              {figure ?? "Not measured"}
            </Text>
          </div>
        ))}
      </SimpleGrid>
      {quality.warnings.length > 0 && <Alert color="yellow">{quality.warnings.join(" ")}</Alert>}
    </Stack>
  );
}
