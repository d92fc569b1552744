import { Alert, Button, Chip, Group, Input, Modal, Select, Stack, Text, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../api/client";
import { allPages } from "../../api/queries";
import { formatCount } from "../../shell/format";
import { submitting } from "../../shell/forms";
import { useProject } from "../../shell/session";
import { StudyPicker } from "./StudyPicker";
import { refreshWorklists, WORKLISTS } from "./worklists";

const ORDERS = [
  { value: "fixed", label: "As picked" },
  { value: "shuffled", label: "Shuffled for each reader" },
];

function useReaders() {
  const { id, path } = useProject();
  const members = useQuery({
    queryKey: [id, "members", "all"],
    queryFn: () => allPages(api.GET("/api/v1/projects/{project_id}/members/", { params: { path } })),
  });
  return members.data?.filter(({ role }) => role === "reader" || role === "admin").map(({ user }) => user) ?? [];
}

export function NewWorklist({ suggestedName, onClose }: { suggestedName: string; onClose: () => void }) {
  const { id, path } = useProject();
  const candidates = useReaders();
  const [studies, setStudies] = useState<string[]>([]);
  const [readers, setReaders] = useState<string[]>([]);
  const [share, setShare] = useState(Infinity);
  const each = Math.min(share, readers.length);
  const shares = readers
    .slice(1)
    .map((_, index) => ({ value: String(index + 1), label: formatCount(index + 1, "reader") }));
  const create = useMutation({
    mutationFn: ({ name, order }: Record<string, string>) => {
      const body = { name, studies, readers, shuffled: order === "shuffled", readers_per_study: each };
      return api.POST(WORKLISTS, { params: { path }, body });
    },
    meta: { showsError: true },
    onSuccess: () => refreshWorklists(id).then(onClose),
  });
  const readings = studies.length * each;
  return (
    <Modal opened onClose={onClose} title="Assign studies" size={680} closeOnClickOutside={false}>
      <form onSubmit={submitting(create.mutate)}>
        <Stack>
          <TextInput
            name="name"
            label="Name of the worklist"
            defaultValue={suggestedName}
            required
            withAsterisk={false}
            maxLength={120}
            data-autofocus
          />
          <StudyPicker picked={studies} onChange={setStudies} />
          <Input.Wrapper label="Readers" labelElement="div" description="No reader sees another's readings or labels.">
            <Chip.Group multiple value={readers} onChange={setReaders}>
              <Group gap={6} mt={8}>
                {candidates.map((reader) => (
                  <Chip key={reader.id} value={reader.id} size="sm" variant="light">
                    {reader.name}
                  </Chip>
                ))}
              </Group>
            </Chip.Group>
          </Input.Wrapper>
          <Group grow>
            <Select name="order" label="Order" data={ORDERS} defaultValue="fixed" />
            <Select
              label="Each study is read by"
              data={[{ value: "Infinity", label: "Every reader" }, ...shares]}
              value={String(share < readers.length ? share : Infinity)}
              onChange={(value) => setShare(Number(value))}
            />
          </Group>
          {create.error && <Alert color="red">{create.error.message}</Alert>}
          <Group justify="space-between">
            <Text size="sm" c="dimmed">
              {readings ? `${formatCount(readings, "reading")} in all` : "Pick at least one study and one reader."}
            </Text>
            <Button type="submit" disabled={!readings} loading={create.isPending}>
              Assign
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
