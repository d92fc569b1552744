import { Badge, Button, Checkbox, Code, Modal, Select, Stack, Table, Text, TextInput } from "@mantine/core";
import { IconApi, IconKey, IconPlus } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, data, type Schemas } from "../api/client";
import { useCursorList } from "../api/queries";
import { Confirm } from "../shell/Confirm";
import { Copyable } from "../shell/Copyable";
import { formatAgo, formatDateTime } from "../shell/format";
import { fieldError, submitting } from "../shell/forms";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { EmptyState, Listed } from "../shell/states";
import { TableCard } from "../shell/TableCard";

const TOKENS = "/api/v1/projects/{project_id}/tokens/";
const LIFETIMES = [7, 30, 90, 365].map((days) => ({ value: String(days), label: `${days} days` }));
const DAY_MS = 86_400_000;

function NewToken({ onCreated, onClose }: { onCreated: () => void; onClose: () => void }) {
  const { id, path, role } = useProject();
  const create = useMutation({
    mutationFn: ({ name, days, writes }: Record<string, string>) => {
      const expires_at = new Date(Date.now() + Number(days) * DAY_MS).toISOString();
      return data(api.POST(TOKENS, { params: { path }, body: { name, expires_at, read_only: !writes } }));
    },
    meta: { showsError: true },
    onSuccess: onCreated,
  });
  if (create.data) {
    const labels = `${location.origin}/api/v1/projects/${id}/labels/`;
    return (
      <Modal opened onClose={onClose} title="Your new token" size="lg" closeOnClickOutside={false}>
        <Stack gap="sm">
          <Text size="sm">Copy it now. It is not shown again.</Text>
          <Copyable text={create.data.secret} />
          <Text size="sm" mt="xs">
            With it in <Code>GAZEMARK_TOKEN</Code>, this pulls the accepted labels:
          </Text>
          <Copyable text={`curl -H "Authorization: Bearer $GAZEMARK_TOKEN" "${labels}"`} />
          <Button ml="auto" onClick={onClose}>
            Done
          </Button>
        </Stack>
      </Modal>
    );
  }
  return (
    <Modal opened onClose={onClose} title="New API token">
      <form onSubmit={submitting(create.mutate)}>
        <Stack>
          <TextInput
            name="name"
            label="Name"
            placeholder="What will use it"
            required
            maxLength={120}
            data-autofocus
            error={fieldError(create.error, "name")}
          />
          <Select name="days" label="Valid for" data={LIFETIMES} defaultValue="90" />
          {role !== "read_only" && (
            <Checkbox
              name="writes"
              label="Allow changes"
              description="It can then do what your role can, and not only read."
            />
          )}
          <Button type="submit" ml="auto" loading={create.isPending}>
            Create
          </Button>
        </Stack>
      </form>
    </Modal>
  );
}

export default function TokensPage() {
  const { id, path } = useProject();
  const [creating, setCreating] = useState(false);
  const [revoking, setRevoking] = useState<Schemas["Token"]>();
  const list = useCursorList([id, "tokens"], () => api.GET(TOKENS, { params: { path } }));
  const revoke = (token: Schemas["Token"]) =>
    api.DELETE(`${TOKENS}{id}/`, { params: { path: { ...path, id: token.id } } }).then(() => list.refetch());
  const empty = (
    <EmptyState icon={IconKey} title="No tokens yet">
      Create one to pull labels into a script or a notebook.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="API tokens" description="A token lets a program into this project, and no other.">
        <Button
          variant="default"
          component="a"
          href="/api/v1/docs/"
          target="_blank"
          leftSection={<IconApi size={16} />}
        >
          API reference
        </Button>
        <Button leftSection={<IconPlus size={16} />} onClick={() => setCreating(true)}>
          New token
        </Button>
      </PageHeader>
      <Listed list={list} empty={empty}>
        {(tokens) => (
          <TableCard columns={["Name", "Owner", "Access", "Last used", "Expires", ""]}>
            {tokens.map((token) => (
              <Table.Tr key={token.id}>
                <Table.Td fw={550}>
                  {token.name} <Code ml={6}>{token.prefix}…</Code>
                </Table.Td>
                <Table.Td>{token.owner.name}</Table.Td>
                <Table.Td>
                  <Badge color={token.read_only ? "gray" : "yellow"}>
                    {token.read_only ? "Read only" : "Read and change"}
                  </Badge>
                </Table.Td>
                <Table.Td c="dimmed">{token.last_used_at ? formatAgo(token.last_used_at) : "Never"}</Table.Td>
                <Table.Td c="dimmed">
                  {Date.parse(token.expires_at as string) < Date.now() ? (
                    <Badge color="red">Expired</Badge>
                  ) : (
                    formatDateTime(token.expires_at as string)
                  )}
                </Table.Td>
                <Table.Td ta="right">
                  <Button size="xs" variant="subtle" color="red" onClick={() => setRevoking(token)}>
                    Revoke
                  </Button>
                </Table.Td>
              </Table.Tr>
            ))}
          </TableCard>
        )}
      </Listed>
      {creating && <NewToken onCreated={() => list.refetch()} onClose={() => setCreating(false)} />}
      {revoking && (
        <Confirm
          title={`Revoke “${revoking.name}”?`}
          action="Revoke"
          onConfirm={() => revoke(revoking)}
          onClose={() => setRevoking(undefined)}
        >
          Programs that use it lose access at once.
        </Confirm>
      )}
    </>
  );
}
