import { NumberInput, SimpleGrid } from "@mantine/core";
import type { Screen } from "./preview";

const FIELDS: [keyof Screen, string, string][] = [
  ["width_px", "Width", " px"],
  ["height_px", "Height", " px"],
  ["width_mm", "Picture width", " mm"],
  ["distance_mm", "Distance to the eyes", " mm"],
];

export function ScreenFields({ screen, onChange }: { screen: Screen; onChange: (screen: Screen) => void }) {
  return (
    <SimpleGrid cols={2} spacing="xs">
      {FIELDS.map(([key, label, suffix]) => (
        <NumberInput
          key={key}
          label={label}
          suffix={suffix}
          defaultValue={screen[key]}
          min={1}
          max={100_000}
          clampBehavior="strict"
          allowDecimal={false}
          hideControls
          onChange={(value) => typeof value === "number" && onChange({ ...screen, [key]: value })}
        />
      ))}
    </SimpleGrid>
  );
}
