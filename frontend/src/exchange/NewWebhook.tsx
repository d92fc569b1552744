import { Button, Checkbox, Code, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { api, data } from "../api/client";
import { Copyable } from "../shell/Copyable";
import { fieldError, submitting } from "../shell/forms";
import { useProject } from "../shell/session";

export const WEBHOOKS = "/api/v1/projects/{project_id}/webhooks/";

interface Props {
  allowed: string[];
  onCreated: () => void;
  onClose: () => void;
}

export function NewWebhook({ allowed, onCreated, onClose }: Props) {
  const { path } = useProject();
  const create = useMutation({
    mutationFn: ({ url, from_start }: Record<string, string>) =>
      data(api.POST(WEBHOOKS, { params: { path }, body: { url, from_start: Boolean(from_start) } })),
    meta: { showsError: true },
    onSuccess: onCreated,
  });
  if (create.data) {
    return (
      <Modal opened onClose={onClose} title="The signing secret" size="lg" closeOnClickOutside={false}>
        <Stack gap="sm">
          <Text size="sm">Copy it now. It is not shown again.</Text>
          <Copyable text={create.data.secret} />
          <Text size="sm" c="dimmed">
            Have the receiver check each message with <Code>gazemark_client.verify_webhook</Code>, or with any Standard
            Webhooks library.
          </Text>
          <Button ml="auto" onClick={onClose}>
            Done
          </Button>
        </Stack>
      </Modal>
    );
  }
  return (
    <Modal opened onClose={onClose} title="New webhook" size="lg">
      <form onSubmit={submitting(create.mutate)}>
        <Stack>
          <TextInput
            name="url"
            label="Receiver’s address"
            description={`This server may call ${allowed.join(", ")}.`}
            placeholder={`${allowed[0]}/gazemark`}
            required
            maxLength={2000}
            data-autofocus
            error={fieldError(create.error, "url")}
          />
          <Checkbox name="from_start" label="Also send the labels that were accepted so far" />
          <Button type="submit" ml="auto" loading={create.isPending}>
            Create
          </Button>
        </Stack>
      </form>
    </Modal>
  );
}
