import { Button, Checkbox, Group, Input, ScrollArea, Table, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../api/client";
import { allPages, useCursorList } from "../../api/queries";
import { formatCount } from "../../shell/format";
import { useProject } from "../../shell/session";
import { Listed } from "../../shell/states";
import { STUDIES } from "../../studies/queries";

interface Props {
  /** In the order in which they were picked, which is the reading order. */
  picked: string[];
  onChange: (picked: string[]) => void;
}

export function StudyPicker({ picked, onChange }: Props) {
  const { id, path } = useProject();
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(typed.trim(), 200);
  const query = { search: search || undefined, held: false };
  const list = useCursorList([id, "studies", query], () => api.GET(STUDIES, { params: { path, query } }));
  const pickAll = useMutation({
    mutationFn: () => allPages(api.GET(STUDIES, { params: { path, query: { ...query, limit: 1000 } } })),
    onSuccess: (newestFirst) => onChange([...new Set([...picked, ...newestFirst.map(({ id }) => id).reverse()])]),
  });
  const places = new Map(picked.map((study, index) => [study, index + 1]));
  const toggle = (study: string) =>
    onChange(places.has(study) ? picked.filter((one) => one !== study) : [...picked, study]);
  const none = (
    <Text size="sm" c="dimmed" ta="center" py="xl">
      {search ? "No study matches." : "This project has no study to read. Import some first."}
    </Text>
  );
  return (
    <Input.Wrapper
      label="Studies"
      labelElement="div"
      description={`${formatCount(picked.length, "study", "studies")} picked`}
    >
      <Group gap="xs" my={6}>
        <TextInput
          size="xs"
          flex={1}
          aria-label="Search the studies"
          placeholder="Study, patient, modality or description"
          maxLength={200}
          leftSection={<IconSearch size={14} />}
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
        <Button size="xs" variant="default" loading={pickAll.isPending} onClick={() => pickAll.mutate()}>
          {search ? "Pick all matches" : "Pick all"}
        </Button>
        <Button size="xs" variant="subtle" color="gray" disabled={!picked.length} onClick={() => onChange([])}>
          Clear
        </Button>
      </Group>
      <ScrollArea h={230} bd="1px solid dark.4" bdrs="md">
        <Listed list={list} empty={none}>
          {(studies) => (
            <Table verticalSpacing={5} horizontalSpacing="xs" highlightOnHover>
              <Table.Tbody>
                {studies.map((study) => (
                  <Table.Tr key={study.id}>
                    <Table.Td w={170}>
                      <Checkbox
                        size="xs"
                        label={study.name}
                        checked={places.has(study.id)}
                        onChange={() => toggle(study.id)}
                      />
                    </Table.Td>
                    <Table.Td c="dimmed" fz="xs">
                      {[...study.modalities, study.description, study.patient].filter(Boolean).join(" · ")}
                    </Table.Td>
                    <Table.Td w={60} ta="right" c="dimmed" fz="xs">
                      {places.get(study.id)}
                    </Table.Td>
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
          )}
        </Listed>
      </ScrollArea>
    </Input.Wrapper>
  );
}
