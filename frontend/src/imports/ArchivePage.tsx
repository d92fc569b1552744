import {
  Anchor,
  Button,
  Card,
  Center,
  Checkbox,
  Group,
  Select,
  SimpleGrid,
  Table,
  Text,
  TextInput,
} from "@mantine/core";
import { useSet } from "@mantine/hooks";
import { IconDatabaseOff, IconSearch } from "@tabler/icons-react";
import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { api, data, type Schemas } from "../api/client";
import { Copyable } from "../shell/Copyable";
import { formatCount } from "../shell/format";
import { submitting } from "../shell/forms";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { EmptyState, Loaded } from "../shell/states";
import { TableCard } from "../shell/TableCard";
import { sourceNames } from "./transfers";

type Search = Schemas["ArchiveQueryRequest"];
type Found = Schemas["ArchiveStudy"];

const ARCHIVES = "/api/v1/projects/{project_id}/archives/";

function Matches({ archive, found }: { archive: string; found: Found[] }) {
  const { path, href } = useProject();
  const navigate = useNavigate();
  const chosen = useSet<Found["study_uid"]>();
  const pull = useMutation({
    mutationFn: (studies: Found[]) =>
      data(
        api.POST(`${ARCHIVES}pull/`, {
          params: { path },
          body: { archive, study_uids: studies.map((one) => one.study_uid) },
        }),
      ),
    onSuccess(upload, studies) {
      sourceNames.set(
        upload.id,
        studies.map((one) => [one.patient_id, one.date, one.description].filter(Boolean).join(" · ")),
      );
      navigate(href(`import/${upload.id}`));
    },
  });

  function choose(studies: Found[], wanted: boolean) {
    for (const { study_uid } of studies) chosen[wanted ? "add" : "delete"](study_uid);
  }

  const all = chosen.size === found.length;
  return (
    <>
      <Group justify="space-between" mb="sm" pl="md">
        <Checkbox
          label={`All ${found.length}`}
          checked={all}
          indeterminate={chosen.size > 0 && !all}
          onChange={() => choose(found, !all)}
        />
        <Button
          disabled={!chosen.size}
          loading={pull.isPending}
          onClick={() => pull.mutate(found.filter((one) => chosen.has(one.study_uid)))}
        >
          Import {chosen.size ? formatCount(chosen.size, "study", "studies") : "studies"}
        </Button>
      </Group>
      <TableCard columns={["Patient", "Date", "Study", "Modality", "Images", ""]}>
        {found.map((one) => (
          <Table.Tr key={one.study_uid}>
            <Table.Td>
              <Checkbox
                label={one.patient_name.replaceAll("^", " ") || "No name"}
                description={one.patient_id}
                checked={chosen.has(one.study_uid)}
                onChange={(event) => choose([one], event.currentTarget.checked)}
              />
            </Table.Td>
            <Table.Td>{one.date}</Table.Td>
            <Table.Td>
              {one.description}
              <Text size="xs" c="dimmed">
                {one.accession}
              </Text>
            </Table.Td>
            <Table.Td>{one.modalities.join(", ")}</Table.Td>
            <Table.Td>{one.image_count}</Table.Td>
            <Table.Td ta="right">
              {one.study && (
                <Anchor component={Link} size="sm" to={href(`studies/${one.study}`)}>
                  Already imported
                </Anchor>
              )}
            </Table.Td>
          </Table.Tr>
        ))}
      </TableCard>
    </>
  );
}

function Results({ search }: { search: Search }) {
  const { id, path } = useProject();
  const query = useInfiniteQuery({
    queryKey: [id, "archive search", search],
    queryFn: ({ pageParam: offset }) =>
      data(api.POST(`${ARCHIVES}search/`, { params: { path }, body: { ...search, offset } })),
    initialPageParam: 0,
    getNextPageParam: (page, _, offset) => (page.more ? offset + page.results.length : undefined),
    // The answers name patients, and the archive serves a clinic: neither keep them nor ask again unbidden.
    gcTime: 0,
    staleTime: Infinity,
    retry: false,
  });
  return (
    <Loaded query={query}>
      {({ pages }) =>
        pages[0].results.length === 0 ? (
          <EmptyState icon={IconSearch} title="No study matches">
            Try fewer fields. An asterisk stands for any letters, as in SMI*.
          </EmptyState>
        ) : (
          <>
            <Matches archive={search.archive} found={pages.flatMap((page) => page.results)} />
            {query.hasNextPage && (
              <Center py="md">
                <Button variant="subtle" color="gray" loading={query.isFetching} onClick={() => query.fetchNextPage()}>
                  Show more
                </Button>
              </Center>
            )}
          </>
        )
      }
    </Loaded>
  );
}

function SearchForm({ archives }: { archives: string[] }) {
  const [asked, setAsked] = useState<{ search: Search; at: number }>();

  function ask({ archive, ...fields }: Record<string, string>) {
    const filled = Object.entries(fields).filter(([, value]) => value.trim());
    setAsked({ search: { archive, ...Object.fromEntries(filled) }, at: Date.now() });
  }

  return (
    <>
      <Card mb="lg">
        <form onSubmit={submitting(ask)} autoComplete="off">
          <SimpleGrid cols={{ base: 2, md: 4 }} spacing="sm">
            <Select name="archive" label="Archive" data={archives} defaultValue={archives[0]} />
            <TextInput name="patient_id" label="Patient id" autoFocus />
            <TextInput name="patient_name" label="Patient name" />
            <TextInput name="accession" label="Accession number" />
            <TextInput name="description" label="Description" />
            <TextInput name="modality" label="Modality" placeholder="CT, MR" />
            <TextInput name="date_from" label="From" type="date" />
            <TextInput name="date_to" label="To" type="date" />
          </SimpleGrid>
          <Button type="submit" mt="md" variant={asked ? "default" : "filled"} leftSection={<IconSearch size={16} />}>
            Search
          </Button>
        </form>
      </Card>
      {asked && <Results key={asked.at} search={asked.search} />}
    </>
  );
}

export default function ArchivePage() {
  const { id, path, href } = useProject();
  const archives = useQuery({
    queryKey: [id, "archives"],
    queryFn: () => data(api.GET(ARCHIVES, { params: { path } })),
  });
  const example = (
    <Copyable text={`GAZEMARK_DICOMWEB_ARCHIVES='{"PACS": {"url": "https://pacs.example.org/dicom-web"}}'`} />
  );
  return (
    <>
      <PageHeader
        title="Search an archive"
        description="Results show real names, straight from the archive, and are not stored. Studies are de-identified as they are imported."
        back={{ to: href("import"), label: "Import" }}
      />
      <Loaded query={archives}>
        {(listed) =>
          listed.length ? (
            <SearchForm archives={listed.map(({ name }) => name)} />
          ) : (
            <EmptyState icon={IconDatabaseOff} title="No archive is set up" action={example}>
              Gazemark reaches only the DICOMweb archives that whoever runs the server has listed in its environment:
            </EmptyState>
          )
        }
      </Loaded>
    </>
  );
}
