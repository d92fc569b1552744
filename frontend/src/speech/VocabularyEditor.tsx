import {
  ActionIcon,
  Button,
  Card,
  Group,
  Menu,
  SimpleGrid,
  Table,
  TagsInput,
  Text,
  Textarea,
  TextInput,
  Title,
} from "@mantine/core";
import { IconChevronDown, IconPlus, IconX } from "@tabler/icons-react";
import { type Dispatch, memo, useCallback, useState } from "react";
import { formatName } from "../shell/format";
import { type Finding, MAX_EXAMPLE, type Vocabulary, withPreset } from "./vocabulary";

interface RowProps {
  finding: Finding;
  index: number;
  focused: boolean;
  /** Without a finding, removes the row. */
  onChange: (index: number, finding?: Finding) => void;
}

const FindingRow = memo(({ finding, index, focused, onChange }: RowProps) => {
  const change = (changes: Partial<Finding>) => onChange(index, { ...finding, ...changes });
  const name = finding.name || "the new finding";
  return (
    <Table.Tr>
      <Table.Td>
        <TextInput
          size="xs"
          aria-label={`Finding ${index + 1}`}
          placeholder="Name"
          value={finding.name}
          maxLength={80}
          required={Boolean(finding.synonyms?.length || finding.code)}
          autoFocus={focused}
          onChange={(event) => change({ name: event.currentTarget.value })}
        />
      </Table.Td>
      <Table.Td>
        <TagsInput
          size="xs"
          aria-label={`Synonyms of ${name}`}
          placeholder={finding.synonyms?.length ? undefined : "Other names, with commas between"}
          value={finding.synonyms}
          onChange={(synonyms) => change({ synonyms })}
        />
      </Table.Td>
      <Table.Td>
        <TextInput
          size="xs"
          aria-label={`Code of ${name}`}
          value={finding.code}
          maxLength={80}
          onChange={(event) => change({ code: event.currentTarget.value })}
        />
      </Table.Td>
      <Table.Td>
        <ActionIcon aria-label={`Remove ${name}`} onClick={() => onChange(index)}>
          <IconX size={15} />
        </ActionIcon>
      </Table.Td>
    </Table.Tr>
  );
});

interface Props {
  vocabulary: Vocabulary;
  presets: Record<string, Vocabulary>;
  onChange: Dispatch<(vocabulary: Vocabulary) => Vocabulary>;
}

export function VocabularyEditor({ vocabulary, presets, onChange }: Props) {
  const [added, setAdded] = useState<number>();
  const changeFinding = useCallback(
    (index: number, finding?: Finding) =>
      onChange((old) => ({
        ...old,
        findings: old.findings.flatMap((row, at) => (at === index ? (finding ?? []) : row)),
      })),
    [onChange],
  );
  function addFinding() {
    setAdded(vocabulary.findings.length);
    onChange((old) => ({ ...old, findings: [...old.findings, { name: "", synonyms: [], code: "" }] }));
  }
  const presetItems = (use: (old: Vocabulary, preset: Vocabulary) => Vocabulary, verb: string) =>
    Object.entries(presets).map(([name, preset]) => (
      <Menu.Item key={name} aria-label={`${verb} ${name}`} onClick={() => onChange((old) => use(old, preset))}>
        {formatName(name)}
      </Menu.Item>
    ));
  return (
    <Card>
      <Group justify="space-between" align="flex-start" wrap="nowrap">
        <div>
          <Title order={2}>Vocabulary</Title>
          <Text size="sm" c="dimmed" mt={4}>
            Naming one of these findings makes a label. Plurals, British spellings and near misses need no entry.
          </Text>
        </div>
        <Menu position="bottom-end">
          <Menu.Target>
            <Button variant="default" size="xs" flex="none" rightSection={<IconChevronDown size={14} />}>
              Presets
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Label>Replace the vocabulary with</Menu.Label>
            {presetItems((_, preset) => preset, "Replace with")}
            <Menu.Divider />
            <Menu.Label>Add to it</Menu.Label>
            {presetItems(withPreset, "Add")}
          </Menu.Dropdown>
        </Menu>
      </Group>
      <Table withRowBorders={false} verticalSpacing={3} horizontalSpacing={4} mt="sm" layout="fixed">
        <Table.Thead>
          <Table.Tr>
            <Table.Th w="24%">Finding</Table.Th>
            <Table.Th>Synonyms</Table.Th>
            <Table.Th w="20%">Code (optional)</Table.Th>
            <Table.Th w={36} />
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {vocabulary.findings.map((finding, index) => (
            <FindingRow
              // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity but its place while its name is typed
              key={index}
              finding={finding}
              index={index}
              focused={index === added}
              onChange={changeFinding}
            />
          ))}
        </Table.Tbody>
      </Table>
      <Button
        variant="subtle"
        color="gray"
        size="xs"
        mr="auto"
        mt={4}
        leftSection={<IconPlus size={14} />}
        onClick={addFinding}
      >
        Add a finding
      </Button>
      <SimpleGrid cols={{ base: 1, md: 2 }} mt="lg">
        <TagsInput
          label="Ignored phrases"
          description="They hold a finding's name and mean something else."
          value={vocabulary.ignored}
          onChange={(ignored) => onChange((old) => ({ ...old, ignored }))}
        />
        <Textarea
          label="Example dictation"
          description="A few typical sentences teach recognition your rarer words."
          value={vocabulary.example}
          maxLength={MAX_EXAMPLE}
          minRows={3}
          autosize
          onChange={({ currentTarget: { value } }) => onChange((old) => ({ ...old, example: value }))}
        />
      </SimpleGrid>
    </Card>
  );
}
