import { Alert, Checkbox } from "@mantine/core";
import { IconUserQuestion } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, data, type Schemas } from "../api/client";
import { useProject } from "../shell/session";
import { DATASETS } from "./queries";

export function usePreview(selection: Schemas["DatasetSelectionRequest"], enabled = true) {
  const { id, path } = useProject();
  return useQuery({
    queryKey: [id, "dataset-preview", selection],
    queryFn: () => data(api.POST(`${DATASETS}preview/`, { params: { path }, body: selection })),
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled,
  });
}

interface Props {
  warning: string;
  allowed: boolean;
  onChange: (allowed: boolean) => void;
}

/** Stands between the user and a split that could leak a patient. */
export function UnknownPatients({ warning, allowed, onChange }: Props) {
  return (
    <Alert color="yellow" icon={<IconUserQuestion size={18} />} title="Some patients are unknown">
      {warning}
      <Checkbox
        mt="sm"
        label="Split those studies one by one anyway"
        checked={allowed}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    </Alert>
  );
}
