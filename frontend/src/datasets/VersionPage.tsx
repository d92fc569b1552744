import { Button, Card, Code, Stack, Text } from "@mantine/core";
import { IconFileDescription, IconMapQuestion, IconPackageExport } from "@tabler/icons-react";
import { useState } from "react";
import { useNavigate, useParams } from "react-router";
import { api } from "../api/client";
import { queryClient } from "../api/queries";
import { Confirm } from "../shell/Confirm";
import { formatCount, formatDateTime, formatPercent } from "../shell/format";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { EmptyState, Loaded } from "../shell/states";
import { Contents } from "./Contents";
import { Difference } from "./Difference";
import { ExportList } from "./ExportList";
import { NewExport } from "./NewExport";
import { DATASETS, useVersions, type Version, versionName } from "./queries";
import { Working } from "./Working";

function describeFilter({ selection = {} }: Version): string {
  const { findings, origins, modalities, readers, studies, min_confidence } = selection;
  const parts = [
    selection.proposed ? "Accepted and proposed labels" : "Accepted labels",
    ...[findings, origins, modalities].map((values) => values?.length && `only ${values.join(", ")}`),
    readers?.length && formatCount(readers.length, "chosen reader"),
    studies?.length && formatCount(studies.length, "chosen study", "chosen studies"),
    min_confidence && `confidence from ${formatPercent(min_confidence)}`,
    selection.negatives === false && "no negatives",
    selection.simulated === false && "no simulated readings",
  ];
  return parts.filter(Boolean).join("; ");
}

function Details({ version, others }: { version: Version; others: Version[] }) {
  const { id, path, href, isAdmin } = useProject();
  const navigate = useNavigate();
  const [dialog, setDialog] = useState<"export" | "delete">();
  const close = () => setDialog(undefined);
  async function remove() {
    await api.DELETE(`${DATASETS}{id}/`, { params: { path: { ...path, id: version.id } } });
    await navigate(href("datasets"));
    await queryClient.invalidateQueries({ queryKey: [id, "datasets"] });
  }
  const author = version.created_by ? ` by ${version.created_by.name}` : "";
  return (
    <>
      <PageHeader
        title={versionName(version)}
        back={{ to: href("datasets"), label: "Datasets" }}
        description={`${describeFilter(version)}. Frozen ${formatDateTime(version.created_at)}${author}.`}
      >
        {isAdmin && (
          <Button variant="subtle" color="gray" onClick={() => setDialog("delete")}>
            Delete
          </Button>
        )}
        {version.summary && (
          <>
            <Button
              variant="default"
              component="a"
              href={`/api/v1/projects/${id}/datasets/${version.id}/card/`}
              download
              leftSection={<IconFileDescription size={16} />}
            >
              Data card
            </Button>
            <Button leftSection={<IconPackageExport size={16} />} onClick={() => setDialog("export")}>
              Export
            </Button>
          </>
        )}
      </PageHeader>
      {version.summary ? (
        <Stack>
          {version.description && <Text size="sm">{version.description}</Text>}
          <Text size="xs" c="dimmed">
            Content hash <Code style={{ userSelect: "all" }}>{version.content_hash}</Code>
          </Text>
          <ExportList version={version} />
          <Contents version={version} summary={version.summary} />
          {others.length > 0 && <Difference version={version} others={others} />}
        </Stack>
      ) : (
        <Card>
          <Working item={version} />
        </Card>
      )}
      {dialog === "export" && <NewExport version={version} onClose={close} />}
      {dialog === "delete" && (
        <Confirm title={`Delete ${versionName(version)}?`} action="Delete" onConfirm={remove} onClose={close}>
          Its exports go too, and results that cite it can no longer be reproduced here. The labels themselves stay.
        </Confirm>
      )}
    </>
  );
}

export default function VersionPage() {
  const { versionId } = useParams();
  return (
    <Loaded query={useVersions()}>
      {(all) => {
        const version = all.find(({ id }) => id === versionId);
        const others = all.filter((other) => other !== version && other.summary);
        return version ? (
          <Details key={version.id} version={version} others={others} />
        ) : (
          <EmptyState icon={IconMapQuestion} title="No such version">
            It may have been deleted.
          </EmptyState>
        );
      }}
    </Loaded>
  );
}
