import { Anchor, Badge, Box, Button, Group, Kbd, Select, Table, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconId, IconPhotoScan, IconSearch, IconUpload } from "@tabler/icons-react";
import { useEffect, useRef, useState } from "react";
import { Link, useNavigate, useSearchParams } from "react-router";
import { api } from "../api/client";
import { useCursorList } from "../api/queries";
import { formatAgo, formatCount } from "../shell/format";
import { useJobEnded } from "../shell/jobs";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { useShortcuts } from "../shell/shortcuts";
import { EmptyState, Listed } from "../shell/states";
import { TableCard } from "../shell/TableCard";
import { seriesName } from "../viewer/series";
import { Thumbnail } from "../viewer/Thumbnail";
import { loadRenderer } from "../viewer/useDrawing";
import { Notices } from "./Notices";
import { refreshStudies, STUDIES, type Study, useStudySummary } from "./queries";

const MODALITIES = ["CT", "MR", "CR", "DX", "MG", "US", "PT"];
const PATIENTS = [
  { value: "known", label: "Patient known" },
  { value: "unknown", label: "Patient unknown" },
];

/** By project, for the way back from a study. Not in the address or the history: someone may type a patient's name. */
const lastSearch = new Map<string, string>();

function StudyRow({ study }: { study: Study }) {
  const navigate = useNavigate();
  const images = study.series.reduce((sum, { shape }) => sum + shape[0], 0);
  const contents = [...new Set(study.series.map(seriesName))].join(", ");
  return (
    <Table.Tr
      style={{ cursor: "pointer" }}
      onClick={(event) => (event.target as Element).closest("a") ?? navigate(study.id)}
    >
      <Table.Td w="45%" maw={0}>
        <Group wrap="nowrap">
          <Box w={56} h={56} flex="none" bg="black" bdrs="sm" style={{ overflow: "hidden" }}>
            <Thumbnail url={study.thumbnail} />
          </Box>
          <Box miw={0}>
            <Group gap="xs">
              <Anchor component={Link} to={study.id} size="sm" fw={550} c="inherit" data-study>
                {study.name}
              </Anchor>
              {study.held && <Badge color="yellow">Held</Badge>}
            </Group>
            <Text size="xs" c="dimmed" truncate>
              {study.description || contents}
            </Text>
          </Box>
        </Group>
      </Table.Td>
      <Table.Td c={study.patient ? undefined : "dimmed"}>
        {study.patient ?? "Unknown"}
        {Boolean(study.day) && (
          <Text size="xs" c="dimmed">
            day {study.day}
          </Text>
        )}
      </Table.Td>
      <Table.Td>{study.modalities.join(", ")}</Table.Td>
      <Table.Td>{study.series.length}</Table.Td>
      <Table.Td>{images.toLocaleString("en")}</Table.Td>
      <Table.Td c="dimmed">{formatAgo(study.created_at)}</Table.Td>
    </Table.Tr>
  );
}

function focusStudy(step: number) {
  const links = [...document.querySelectorAll<HTMLElement>("[data-study]")];
  links[Math.max(0, links.indexOf(document.activeElement as HTMLElement) + step)]?.focus();
}

export default function StudiesPage() {
  const { id, path, isAdmin, href } = useProject();
  const [filters, setFilters] = useSearchParams();
  const [typed, setTyped] = useState(lastSearch.get(id) ?? "");
  useEffect(() => void lastSearch.set(id, typed), [id, typed]);
  const [search] = useDebouncedValue(typed.trim(), 200);
  const searchBox = useRef<HTMLInputElement>(null);
  const [modality, patient] = [filters.get("modality"), filters.get("patient")];
  const query = {
    search: search || undefined,
    modality: modality ?? undefined,
    patient_known: patient ? patient === "known" : undefined,
  };
  const list = useCursorList([id, "studies", query], () => api.GET(STUDIES, { params: { path, query } }));
  const summary = useStudySummary().data;
  useJobEnded((job) => job.kind === "import" && refreshStudies(id));
  useEffect(() => void loadRenderer(), []);
  useShortcuts("Studies", [
    { keys: "/", label: "Search", run: () => searchBox.current?.select() },
    { keys: ["ArrowDown", "j"], label: "Next study (Enter opens it)", repeats: true, run: () => focusStudy(1) },
    { keys: ["ArrowUp", "k"], label: "Previous study", repeats: true, run: () => focusStudy(-1) },
  ]);

  function filter(name: string, value: string | null) {
    const others = [...filters].filter(([key]) => key !== name);
    setFilters(value ? [...others, [name, value]] : others, { replace: true });
  }

  const importButton = isAdmin && (
    <Button component={Link} to={href("import")} leftSection={<IconUpload size={16} />}>
      Import
    </Button>
  );
  if (summary?.studies === 0) {
    return (
      <>
        <PageHeader title="Studies" />
        <EmptyState icon={IconPhotoScan} title="No studies yet" action={importButton}>
          {isAdmin
            ? "Bring in DICOM, NIfTI or pictures, from files or from an archive."
            : "An admin of this project imports them."}
        </EmptyState>
      </>
    );
  }
  const noMatch = (
    <EmptyState icon={IconSearch} title="No study matches">
      The search covers pseudonyms and descriptions. Original ids and file names are not stored
      {isAdmin ? "; Look up finds their pseudonyms." : "."}
    </EmptyState>
  );
  return (
    <>
      <PageHeader
        title="Studies"
        description={
          summary
            ? `${formatCount(summary.studies, "study", "studies")}, ${formatCount(summary.patients, "known patient")}`
            : "\u00a0"
        }
      >
        {isAdmin && (
          <Button component={Link} to="look-up" variant="default" leftSection={<IconId size={16} />}>
            Look up
          </Button>
        )}
        {importButton}
      </PageHeader>
      <Notices />
      <Group gap="xs" mb="sm">
        <TextInput
          ref={searchBox}
          type="search"
          aria-label="Search"
          placeholder="Search by study, patient or description"
          flex={1}
          miw={240}
          maxLength={200}
          leftSection={<IconSearch size={16} />}
          rightSection={!typed && <Kbd size="xs">/</Kbd>}
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => ["ArrowDown", "Enter"].includes(event.key) && focusStudy(1)}
        />
        <Select
          aria-label="Modality"
          placeholder="Any modality"
          w={150}
          clearable
          data={MODALITIES}
          value={modality}
          onChange={(value) => filter("modality", value)}
        />
        <Select
          aria-label="Patient"
          placeholder="Any patient"
          w={190}
          clearable
          data={PATIENTS}
          value={patient}
          onChange={(value) => filter("patient", value)}
        />
      </Group>
      <Listed list={list} empty={noMatch}>
        {(studies) => (
          <TableCard columns={["Study", "Patient", "Modality", "Series", "Images", "Imported"]}>
            {studies.map((study) => (
              <StudyRow key={study.id} study={study} />
            ))}
          </TableCard>
        )}
      </Listed>
    </>
  );
}
