import { Badge, Button, Code, Group, Table, Text } from "@mantine/core";
import { IconPlus, IconWebhook } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, data, type Schemas } from "../api/client";
import { allPages } from "../api/queries";
import { Confirm } from "../shell/Confirm";
import { formatAgo, formatCount, formatDuration } from "../shell/format";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { EmptyState, Loaded } from "../shell/states";
import { TableCard } from "../shell/TableCard";
import { NewWebhook, WEBHOOKS } from "./NewWebhook";

type Webhook = Schemas["Webhook"];

function stateOf({ active, failures, behind }: Webhook) {
  if (!active) return { name: "Paused", color: "gray", send: "Resume" };
  if (failures) return { name: "Failing", color: "red", send: "Retry now" };
  return behind ? { name: "Sending", color: "yellow" } : { name: "Up to date", color: "teal", send: "Send a test" };
}

function LastFailure({ webhook }: { webhook: Webhook }) {
  if (!webhook.last_failure_at) return <Text inherit>None</Text>;
  const wait = (Date.parse(webhook.retry_at ?? "") - Date.now()) / 1000;
  return (
    <>
      <Text size="sm" c={webhook.failures ? "red.4" : "dimmed"}>
        {webhook.last_failure}
      </Text>
      <Text size="xs">
        {formatAgo(webhook.last_failure_at)}
        {webhook.failures > 1 && ` · ${webhook.failures} in a row`}
        {webhook.active && wait >= 1 && ` · next try in ${formatDuration(wait)}`}
      </Text>
    </>
  );
}

function WebhookRow({ webhook, onChanged }: { webhook: Webhook; onChanged: () => Promise<unknown> }) {
  const { path } = useProject();
  const [removing, setRemoving] = useState(false);
  const params = { path: { ...path, id: webhook.id } };
  const act = useMutation({
    mutationFn: (action: "send" | "pause") => api.POST(`${WEBHOOKS}{id}/${action}/`, { params }),
    onSuccess: onChanged,
  });
  const state = stateOf(webhook);
  return (
    <Table.Tr>
      <Table.Td fw={550} style={{ overflowWrap: "anywhere" }}>
        {webhook.url}
      </Table.Td>
      <Table.Td miw={150}>
        <Badge color={state.color}>{state.name}</Badge>
        {webhook.behind > 0 && (
          <Text size="xs" c="dimmed" mt={2}>
            {formatCount(webhook.behind, "change")} waiting
          </Text>
        )}
      </Table.Td>
      <Table.Td c="dimmed">{webhook.delivered_at ? formatAgo(webhook.delivered_at) : "Never"}</Table.Td>
      <Table.Td c="dimmed" maw={340}>
        <LastFailure webhook={webhook} />
      </Table.Td>
      <Table.Td>
        <Group gap={4} justify="flex-end" wrap="nowrap" miw={250}>
          {state.send && (
            <Button size="xs" variant="default" disabled={act.isPending} onClick={() => act.mutate("send")}>
              {state.send}
            </Button>
          )}
          {webhook.active && (
            <Button size="xs" variant="subtle" color="gray" onClick={() => act.mutate("pause")}>
              Pause
            </Button>
          )}
          <Button size="xs" variant="subtle" color="red" onClick={() => setRemoving(true)}>
            Remove
          </Button>
        </Group>
        {removing && (
          <Confirm
            title="Remove this webhook?"
            action="Remove"
            onConfirm={() => api.DELETE(`${WEBHOOKS}{id}/`, { params }).then(onChanged)}
            onClose={() => setRemoving(false)}
          >
            {webhook.url} gets no more changes, and its secret is deleted.
          </Confirm>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

export default function WebhooksPage() {
  const { id, path } = useProject();
  const [creating, setCreating] = useState(false);
  const list = useQuery({
    queryKey: [id, "webhooks"],
    queryFn: () => allPages(api.GET(WEBHOOKS, { params: { path } })),
    refetchInterval: 2000,
  });
  const hosts = useQuery({
    queryKey: [id, "webhook hosts"],
    queryFn: () => data(api.GET(`${WEBHOOKS}hosts/`, { params: { path } })),
  });
  const allowed = hosts.data?.allowed ?? [];
  const empty =
    hosts.data && allowed.length === 0 ? (
      <EmptyState icon={IconWebhook} title="No host is allowed yet">
        Ask this server’s operator to list your receiver’s host in <Code>GAZEMARK_WEBHOOK_HOSTS</Code>.
      </EmptyState>
    ) : (
      <EmptyState icon={IconWebhook} title="No webhooks yet">
        Add one to have each label sent to your program when it is accepted, changed or retracted.
      </EmptyState>
    );
  return (
    <>
      <PageHeader title="Webhooks" description="Signed changes to accepted labels, in order. No audio or transcripts.">
        <Button leftSection={<IconPlus size={16} />} disabled={allowed.length === 0} onClick={() => setCreating(true)}>
          New webhook
        </Button>
      </PageHeader>
      <Loaded query={list}>
        {(webhooks) =>
          webhooks.length === 0 ? (
            empty
          ) : (
            <TableCard columns={["Receiver", "State", "Last delivery", "Last failure", ""]}>
              {webhooks.map((webhook) => (
                <WebhookRow key={webhook.id} webhook={webhook} onChanged={() => list.refetch()} />
              ))}
            </TableCard>
          )
        }
      </Loaded>
      {creating && <NewWebhook allowed={allowed} onCreated={() => list.refetch()} onClose={() => setCreating(false)} />}
    </>
  );
}
