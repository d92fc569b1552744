// How the figures of an attention graph are put to people.

import { Badge, Group, Text, Tooltip } from "@mantine/core";
import classes from "./attention.module.css";

export const NONE = "–";

export const EXPLANATIONS = {
  coverage: "The share of the images' area, over all slices, that came within 2.5° of the gaze.",
  drilling: "A scanner searches each slice before the next. A driller holds the eyes still and scrolls.",
  error: "How much the graph changes when a tenth of its edges go. Higher suggests a more targeted search.",
};

export function formatMeasure(value: number | null | undefined): string {
  if (value === null || value === undefined) return NONE;
  return value !== 0 && Math.abs(value) < 0.1 ? value.toPrecision(2) : value.toFixed(2);
}

export function DrillingScale({ index }: { index: number | null }) {
  if (index === null) return NONE;
  return (
    <Group gap="xs" wrap="nowrap">
      <span className={classes.scale} aria-hidden>
        <i style={{ left: `${index * 100}%` }} />
      </span>
      <Text span inherit style={{ whiteSpace: "nowrap" }}>
        {index < 0.4 ? "Scanner" : index > 0.6 ? "Driller" : "Mixed"} {index.toFixed(2)}
      </Text>
    </Group>
  );
}

/** Says so wherever the path is not a person's measured gaze. */
export function SourceBadges({ simulated, pointer }: { simulated?: boolean; pointer?: boolean }) {
  return (
    <>
      {simulated && <Badge color="gray">Simulated</Badge>}
      {pointer && (
        <Tooltip label="The mouse pointer stood in for the gaze.">
          <Badge color="gray">Pointer</Badge>
        </Tooltip>
      )}
    </>
  );
}
