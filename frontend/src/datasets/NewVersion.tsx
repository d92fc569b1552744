import {
  Button,
  Checkbox,
  Divider,
  Group,
  Modal,
  MultiSelect,
  NumberInput,
  SimpleGrid,
  Stack,
  Text,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, data, type Schemas } from "../api/client";
import { allPages, queryClient } from "../api/queries";
import { formatCount, formatName } from "../shell/format";
import { submitting } from "../shell/forms";
import { useProject } from "../shell/session";
import { DATASETS, type Version } from "./queries";
import { UnknownPatients, usePreview } from "./UnknownPatients";

type Selection = Schemas["DatasetSelectionRequest"];

const ORIGINS = ["dictation", "attention", "person", "import", "model"].map((value) => ({
  value,
  label: formatName(value),
}));
const PERCENT = { min: 0, max: 100, suffix: "%", allowDecimal: false, clampBehavior: "strict" } as const;

function describe({ labels, studies, patients, negatives }: Schemas["DatasetPreview"]): string {
  if (!studies) return "No label matches.";
  const where = `${formatCount(studies, "study", "studies")} of ${formatCount(patients, "known patient")}`;
  return `${formatCount(labels, "label")} and ${formatCount(negatives, "negative")} in ${where}`;
}

/** Starts from the last version's settings, so that the two can be compared. */
export function NewVersion({ last, onClose }: { last?: Version; onClose: () => void }) {
  const { id, path, href } = useProject();
  const navigate = useNavigate();
  const [selection, setSelection] = useState<Selection>({ ...last?.selection, proposed: false });
  const [shares, setShares] = useState({ validation: last?.validation ?? 0.15, test: last?.test ?? 0.15 });
  const [allowed, setAllowed] = useState(false);
  const { data: preview, error } = usePreview(useDebouncedValue(selection, 200)[0]);
  const members = useQuery({
    queryKey: [id, "dataset-readers"],
    queryFn: () => allPages(api.GET("/api/v1/projects/{project_id}/members/", { params: { path } })),
  });
  const create = useMutation({
    mutationFn: ({ name, description }: Record<string, string>) => {
      const body = { name, description, selection, ...shares, allow_unknown_patients: allowed };
      return data(api.POST(DATASETS, { params: { path }, body }));
    },
    onSuccess: async (version) => {
      await queryClient.invalidateQueries({ queryKey: [id, "datasets"] });
      navigate(href(`datasets/${version.id}`));
    },
  });
  const change = (changes: Selection) => setSelection({ ...selection, ...changes });
  const list = (name: "findings" | "origins" | "readers") => ({
    value: selection[name] ?? [],
    onChange: (values: string[]) => change({ [name]: values }),
    placeholder: selection[name]?.length ? undefined : "All",
  });
  const tick = (name: "proposed" | "negatives" | "simulated", usually: boolean) => ({
    checked: selection[name] ?? usually,
    onChange: () => change({ [name]: !(selection[name] ?? usually) }),
  });
  const share = (name: "validation" | "test") => ({
    value: Math.round(shares[name] * 100),
    onChange: (value: number | string) => setShares({ ...shares, [name]: Number(value) / 100 }),
  });
  const training = 100 - Math.round((shares.validation + shares.test) * 100);
  const fixedLists = Boolean(selection.studies?.length || selection.modalities?.length);
  return (
    <Modal opened onClose={onClose} title="New dataset version" size="lg">
      <form onSubmit={submitting(create.mutate)}>
        <Stack gap="sm">
          <TextInput name="name" label="Name" defaultValue={last?.name} required maxLength={120} data-autofocus />
          <Textarea name="description" label="Description" placeholder="For the data card" maxLength={2000} />
          <Divider label="Labels" labelPosition="left" />
          <SimpleGrid cols={2} verticalSpacing="xs">
            <MultiSelect label="Findings" data={preview?.known_findings ?? []} searchable {...list("findings")} />
            <MultiSelect label="Origins" data={ORIGINS} {...list("origins")} />
            <MultiSelect
              label="Readers"
              data={members.data?.map(({ user }) => ({ value: user.id, label: user.name })) ?? []}
              {...list("readers")}
            />
            <NumberInput
              label="Least confidence"
              {...PERCENT}
              value={Math.round((selection.min_confidence ?? 0) * 100)}
              onChange={(value) => change({ min_confidence: Number(value) / 100 })}
            />
          </SimpleGrid>
          <Group gap="lg">
            <Checkbox label="Studies marked normal" {...tick("negatives", true)} />
            <Checkbox label="Simulated readings" {...tick("simulated", true)} />
            <Checkbox label="Unreviewed proposals" {...tick("proposed", false)} />
          </Group>
          {fixedLists && (
            <Checkbox
              label="Only the studies and modalities that the last version was limited to"
              checked
              onChange={() => change({ studies: [], modalities: [] })}
            />
          )}
          <Divider label="Split by patient" labelPosition="left" />
          <SimpleGrid cols={3}>
            <TextInput label="Training" value={`${training}%`} readOnly variant="filled" error={training < 0} />
            <NumberInput label="Validation" {...PERCENT} {...share("validation")} />
            <NumberInput label="Test" {...PERCENT} {...share("test")} />
          </SimpleGrid>
          {last && (last.test !== shares.test || last.validation !== shares.validation) && (
            <Text size="xs" c="yellow.4">
              These shares differ from those of v{last.number}, so some patients will be in another split.
            </Text>
          )}
          {preview?.patient_warning && (
            <UnknownPatients warning={preview.patient_warning} allowed={allowed} onChange={setAllowed} />
          )}
          <Group justify="space-between" mt="xs" wrap="nowrap">
            <Text size="sm" c="dimmed" role="status">
              {error?.message ?? (preview ? describe(preview) : "Counting labels")}
            </Text>
            <Button
              type="submit"
              flex="none"
              loading={create.isPending}
              disabled={!preview?.studies || training < 0 || (Boolean(preview.patient_warning) && !allowed)}
            >
              Freeze
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
