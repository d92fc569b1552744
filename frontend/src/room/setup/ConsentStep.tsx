import { Button, Text } from "@mantine/core";
import { IconSignature } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { api, data, type Schemas } from "../../api/client";
import { queryClient } from "../../api/queries";
import { formatAgo } from "../../shell/format";
import { useProject } from "../../shell/session";
import { CONSENT } from "../queries";
import { Step } from "./Step";

export function ConsentStep({ consent: { wording, given_at } }: { consent: Schemas["Consent"] }) {
  const { id, path } = useProject();
  const change = useMutation({
    mutationFn: () =>
      data(given_at ? api.DELETE(CONSENT, { params: { path } }) : api.POST(CONSENT, { params: { path } })),
    onSuccess: (consent) => queryClient.setQueryData([id, "consent"], consent),
  });
  const pressing = { loading: change.isPending, onClick: () => change.mutate() };
  if (given_at) {
    const withdraw = (
      <Text component="div" size="xs" c="dimmed" title={wording}>
        Given {formatAgo(given_at)}
        <Button size="compact-xs" variant="subtle" color="gray" ml="xs" {...pressing}>
          Withdraw
        </Button>
      </Text>
    );
    return <Step title="Consent" icon={IconSignature} done aside={withdraw} />;
  }
  return (
    <Step title="Consent" icon={IconSignature} done={false}>
      <Text size="sm">{wording}</Text>
      <Button mr="auto" {...pressing}>
        I agree to be recorded
      </Button>
    </Step>
  );
}
