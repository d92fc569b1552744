import { Anchor, Badge, Button, Code, Group, Table } from "@mantine/core";
import { IconPlus, IconStack2 } from "@tabler/icons-react";
import { useState } from "react";
import { Link } from "react-router";
import { formatAgo } from "../shell/format";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { EmptyState, Loaded } from "../shell/states";
import { TableCard } from "../shell/TableCard";
import { NewVersion } from "./NewVersion";
import { useVersions, type Version, versionName } from "./queries";
import { Working } from "./Working";

const COUNTS = ["labels", "negatives", "studies", "patients"] as const;

function VersionRow({ version }: { version: Version }) {
  const { href } = useProject();
  const { summary } = version;
  return (
    <Table.Tr>
      <Table.Td>
        <Group gap="xs">
          <Anchor component={Link} to={href(`datasets/${version.id}`)} size="sm" fw={550}>
            {versionName(version)}
          </Anchor>
          {version.selection?.proposed && <Badge color="yellow">With proposals</Badge>}
          {Boolean(summary?.simulated_readings) && <Badge color="gray">Simulated</Badge>}
        </Group>
      </Table.Td>
      {summary ? (
        <>
          {COUNTS.map((count) => (
            <Table.Td key={count}>{summary[count].toLocaleString("en")}</Table.Td>
          ))}
          <Table.Td>
            <Code>{version.content_hash.slice(0, 12)}</Code>
          </Table.Td>
        </>
      ) : (
        <Table.Td colSpan={COUNTS.length + 1}>
          <Working item={version} />
        </Table.Td>
      )}
      <Table.Td c="dimmed">{formatAgo(version.created_at)}</Table.Td>
    </Table.Tr>
  );
}

export default function DatasetsPage() {
  const { isAdmin } = useProject();
  const versions = useVersions();
  const [creating, setCreating] = useState(false);
  return (
    <>
      <PageHeader
        title="Datasets"
        description="A version freezes the accepted labels and splits them by patient. Nothing done later changes it."
      >
        {isAdmin && (
          <Button leftSection={<IconPlus size={16} />} disabled={!versions.data} onClick={() => setCreating(true)}>
            New version
          </Button>
        )}
      </PageHeader>
      <Loaded query={versions}>
        {(all) =>
          all.length ? (
            <TableCard columns={["Version", "Labels", "Negatives", "Studies", "Patients", "Content hash", "Frozen"]}>
              {all.map((version) => (
                <VersionRow key={version.id} version={version} />
              ))}
            </TableCard>
          ) : (
            <EmptyState icon={IconStack2} title="No versions yet">
              {isAdmin
                ? "Once labels have been accepted, freeze them here, so that a result can name the data it came from."
                : "An admin can freeze the accepted labels here. Until then, Exports has the current ones."}
            </EmptyState>
          )
        }
      </Loaded>
      {creating && <NewVersion last={versions.data?.[0]} onClose={() => setCreating(false)} />}
    </>
  );
}
