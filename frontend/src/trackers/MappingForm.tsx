import { Accordion, Select, SimpleGrid, Stack, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import type { MappingDraft } from "./preview";

const CHOICES: Record<string, Record<string, string>> = {
  time_unit: { s: "Seconds", ms: "Milliseconds", us: "Microseconds", ns: "Nanoseconds" },
  unit: { pixels: "Pixels", fraction: "Fractions, 0 to 1", percent: "Percent", mm: "Millimetres", degrees: "Degrees" },
  origin: {
    "top-left": "Top left",
    "bottom-left": "Bottom left",
    "centre-up": "Centre, y up",
    "centre-down": "Centre, y down",
  },
};

interface Props {
  columns: string[];
  mapping: MappingDraft;
  onChange: (mapping: MappingDraft) => void;
}

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Accordion.Item value={title}>
      <Accordion.Control px={0} fz="sm">
        {title}
      </Accordion.Control>
      <Accordion.Panel styles={{ content: { paddingInline: 0, paddingTop: 0 } }}>
        <SimpleGrid cols={2} spacing="xs">
          {children}
        </SimpleGrid>
      </Accordion.Panel>
    </Accordion.Item>
  );
}

export function MappingForm({ columns, mapping, onChange }: Props) {
  const set = (key: string, value: string | null) => onChange({ ...mapping, [key]: value ?? "" });
  const column = (key: string, label: string, required = false) => (
    <Select
      label={label}
      data={[...new Set(columns)]}
      value={mapping[key] || null}
      onChange={(value) => set(key, value)}
      placeholder={required ? "Choose" : "None"}
      searchable
      clearable={!required}
      comboboxProps={{ width: "max-content", position: "bottom-start" }}
    />
  );
  const choice = (key: string, label: string, unset?: string) => (
    <Select
      label={label}
      data={Object.entries(CHOICES[key] ?? {}).map(([value, name]) => ({ value, label: name }))}
      value={mapping[key] || unset || null}
      onChange={(value) => set(key, value)}
      placeholder="Choose"
      allowDeselect={false}
    />
  );
  const text = (key: string, label: string, placeholder?: string) => (
    <TextInput
      label={label}
      placeholder={placeholder}
      value={mapping[key] ?? ""}
      onChange={(event) => set(key, event.currentTarget.value)}
    />
  );
  return (
    <Stack gap="xs" mt="xs">
      <SimpleGrid cols={2} spacing="xs">
        {column("time", "Time", true)}
        {choice("time_unit", "Unit of time")}
        {column("x", mapping.right_x ? "Left eye x" : "Gaze x", true)}
        {column("y", mapping.right_x ? "Left eye y" : "Gaze y", true)}
        {column("right_x", "Right eye x")}
        {column("right_y", "Right eye y")}
        {choice("unit", "Unit of position")}
        {choice("origin", "Origin", "top-left")}
      </SimpleGrid>
      <Accordion multiple defaultValue={mapping.row_type ? ["Rows that are samples"] : []}>
        <Section title="Lost samples">
          {column("valid", mapping.right_x ? "Left eye's validity" : "Validity")}
          {mapping.right_x ? column("right_valid", "Right eye's validity") : <span />}
          {text("valid_values", "Valid when it is", "1, true, yes, valid")}
          {text("lost_values", "Lost when x and y are", mapping.origin?.startsWith("centre") ? "" : "0, -1")}
        </Section>
        <Section title="Rows that are samples">
          {column("row_type", "Type of row")}
          {text("sample_type", "Its value for samples")}
        </Section>
        <Section title="What was shown">
          {column("stimulus", "Stimulus name")}
          <span />
          {column("stimulus_left", "Its left edge")}
          {column("stimulus_top", "Its top edge")}
          {column("stimulus_width", "Its width")}
          {column("stimulus_height", "Its height")}
        </Section>
      </Accordion>
    </Stack>
  );
}
