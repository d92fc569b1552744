import { Select } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { api, type Schemas } from "../api/client";
import { queryClient } from "../api/queries";
import { usePeople } from "../review/annotations";
import { useProject } from "../shell/session";

/** An imported reading names nobody, and readers can be compared only once it does. */
export function ReaderSelect({ reading }: { reading: Schemas["ReadingDetail"] }) {
  const { id, path } = useProject();
  const save = useMutation({
    mutationFn: (reader: string | null) =>
      api.PATCH("/api/v1/projects/{project_id}/readings/{id}/", {
        params: { path: { ...path, id: reading.id } },
        body: { reader },
      }),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: [id, "readings"] }),
  });
  return (
    <Select
      w={170}
      aria-label="Reader"
      placeholder="Who read it?"
      clearable
      data={usePeople()}
      value={reading.reader?.id ?? null}
      onChange={(reader) => save.mutate(reader)}
    />
  );
}
