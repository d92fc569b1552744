import { Button, Checkbox, Popover, RangeSlider, Select, Stack, Text } from "@mantine/core";
import { IconFilter } from "@tabler/icons-react";
import { formatPercent } from "../shell/format";
import { useFindings, usePeople } from "./annotations";

export const FILTERS = [
  "id",
  "reading",
  "study",
  "finding",
  "origin",
  "reader",
  "unplaced",
  "min_confidence",
  "max_confidence",
];

const ORIGINS = {
  dictation: "Dictated",
  attention: "Unnamed regions",
  person: "Added by people",
  import: "Imported",
  model: "From a model",
};
const ORDERS = { confident: "Most confident first", uncertain: "Least confident first", dictated: "Oldest first" };

const options = (labels: Record<string, string>) => Object.entries(labels).map(([value, label]) => ({ value, label }));

interface Props {
  search: URLSearchParams;
  set: (changes: Record<string, string | null>) => void;
}

function Fields({ search, set }: Props) {
  const choice = (name: string, fallback: string | null = null) => ({
    value: search.get(name) ?? fallback,
    onChange: (value: string | null) => set({ [name]: value }),
    clearable: !fallback,
    placeholder: "Any",
    comboboxProps: { withinPortal: false },
  });
  return (
    <Stack gap="sm">
      <Select label="Order" data={options(ORDERS)} {...choice("order", "confident")} />
      <Select label="Finding" searchable data={useFindings()} {...choice("finding")} />
      <Select label="Source" data={options(ORIGINS)} {...choice("origin")} />
      <Select label="Reader" data={usePeople()} {...choice("reader")} />
      <Text size="sm" fw={500}>
        Confidence
      </Text>
      <RangeSlider
        size="sm"
        max={1}
        step={0.05}
        minRange={0.05}
        label={(value) => formatPercent(value)}
        thumbFromLabel="Least confidence"
        thumbToLabel="Most confidence"
        defaultValue={[Number(search.get("min_confidence") ?? 0), Number(search.get("max_confidence") ?? 1)]}
        onChangeEnd={([low, high]) =>
          set({ min_confidence: low > 0 ? `${low}` : null, max_confidence: high < 1 ? `${high}` : null })
        }
      />
      <Checkbox
        label="Only unplaced mentions"
        checked={search.has("unplaced")}
        onChange={() => set({ unplaced: search.has("unplaced") ? null : "true" })}
      />
    </Stack>
  );
}

export function Filters({ search, set }: Props) {
  const active = FILTERS.filter((name) => search.has(name));
  const scope = search.has("id")
    ? "One label"
    : search.has("reading")
      ? "One reading"
      : search.has("study") && "One study";
  return (
    <>
      {active.length > 0 && (
        <Button size="xs" variant="subtle" onClick={() => set(Object.fromEntries(active.map((name) => [name, null])))}>
          {scope || "Filtered"}: show all
        </Button>
      )}
      <Popover width={300} position="bottom-end" shadow="md">
        <Popover.Target>
          <Button size="xs" variant="default" leftSection={<IconFilter size={14} />}>
            Filter and order
          </Button>
        </Popover.Target>
        <Popover.Dropdown>
          <Fields search={search} set={set} />
        </Popover.Dropdown>
      </Popover>
    </>
  );
}
