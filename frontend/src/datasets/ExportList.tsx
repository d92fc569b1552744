import { ActionIcon, Anchor, Badge, Button, Group, Stack, Table, Text } from "@mantine/core";
import { IconDownload, IconTrash } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api } from "../api/client";
import { useCursorList } from "../api/queries";
import { formatAgo, formatBytes, formatCount } from "../shell/format";
import { meQuery, useProject } from "../shell/session";
import { Listed } from "../shell/states";
import { TableCard } from "../shell/TableCard";
import { FORMATS } from "./formats";
import { EXPORTS, type Export, usePolling, type Version } from "./queries";
import { Working } from "./Working";

function Outcome({ item, url }: { item: Export; url: string }) {
  if (item.status !== "succeeded") return <Working item={item} />;
  return (
    <Stack gap={2}>
      <Text size="sm" c={item.labels ? undefined : "yellow.4"}>
        {formatCount(item.labels ?? 0, "label")}, {formatBytes(item.size ?? 0)}
        {item.archive && `, sent to ${item.archive}`}
      </Text>
      {item.omitted.map(({ reason, labels, in_part }) => (
        <Text key={reason} size="xs" c="dimmed" maw={520}>
          <Anchor href={`${url}omitted/`} download inherit c={in_part ? "dimmed" : "yellow.4"} underline="always">
            {in_part ? formatCount(labels, "label") : `${labels.toLocaleString("en")} left out`}
          </Anchor>
          . {reason}
        </Text>
      ))}
    </Stack>
  );
}

function ExportRow({ item, onDeleted }: { item: Export; onDeleted: () => void }) {
  const { id, path, href, isAdmin } = useProject();
  const me = useQuery(meQuery).data;
  const url = `/api/v1/projects/${id}/exports/${item.id}/`;
  const remove = useMutation({
    mutationFn: () => api.DELETE(`${EXPORTS}{id}/`, { params: { path: { ...path, id: item.id } } }),
    onSuccess: onDeleted,
  });
  return (
    <Table.Tr>
      <Table.Td>
        <Group gap="xs">
          <Text size="sm" fw={550}>
            {FORMATS[item.format].name}
          </Text>
          {item.images && <Badge color="gray">With images</Badge>}
          {item.voice && <Badge color="yellow">With voice</Badge>}
        </Group>
      </Table.Td>
      <Table.Td>
        {item.version ? (
          <Anchor component={Link} to={href(`datasets/${item.version}`)} size="sm">
            v{item.version_number}
          </Anchor>
        ) : (
          "Accepted labels"
        )}
      </Table.Td>
      <Table.Td>
        <Outcome item={item} url={url} />
      </Table.Td>
      <Table.Td c="dimmed">{[item.created_by?.name, formatAgo(item.created_at)].filter(Boolean).join(", ")}</Table.Td>
      <Table.Td>
        <Group gap="xs" justify="flex-end" wrap="nowrap">
          {item.status === "succeeded" && (
            <Button
              size="xs"
              variant="default"
              component="a"
              href={`${url}download/`}
              download
              leftSection={<IconDownload size={14} />}
            >
              Download
            </Button>
          )}
          {(isAdmin || item.created_by?.id === me?.id) && (
            <ActionIcon aria-label="Delete this export" loading={remove.isPending} onClick={() => remove.mutate()}>
              <IconTrash size={16} />
            </ActionIcon>
          )}
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}

interface Props {
  /** Only this version's exports. */
  version?: Version;
  empty?: ReactNode;
}

export function ExportList({ version, empty }: Props) {
  const { id, path } = useProject();
  const list = useCursorList([id, "exports", version?.id], () =>
    api.GET(EXPORTS, { params: { path, query: { version: version?.id } } }),
  );
  usePolling(list.items, list.refetch);
  if (!empty && list.isPending) return null;
  return (
    <Listed list={list} empty={empty}>
      {(items) => (
        <TableCard columns={["Format", "Of", "Result", "Asked for", ""]}>
          {items.map((item) => (
            <ExportRow key={item.id} item={item} onDeleted={() => list.refetch()} />
          ))}
        </TableCard>
      )}
    </Listed>
  );
}
