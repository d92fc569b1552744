// The labels of a reading that has ended, and the reader's answers to them.

import { useMutation, useQuery } from "@tanstack/react-query";
import { api, data, type Schemas } from "../../api/client";
import { allPages, queryClient } from "../../api/queries";
import { isUnfinished, useJobs } from "../../shell/jobs";
import { useProject } from "../../shell/session";

type Annotation = Schemas["Annotation"];

const ANNOTATIONS = "/api/v1/projects/{project_id}/annotations/";

export function useLabels(reading: string) {
  const { id, path } = useProject();
  const stages = useJobs({ subject: reading }).filter(({ kind }) => kind === "transcribe" || kind === "fuse");
  const pending = stages.find((job) => isUnfinished(job) || job.status === "failed");
  const fused = pending ? undefined : stages.find(({ kind }) => kind === "fuse");
  const queryKey = [id, "annotations", "of-reader", reading, fused?.finished_at];
  const query = useQuery({
    queryKey,
    queryFn: () => allPages(api.GET(ANNOTATIONS, { params: { path, query: { reading } } })),
    enabled: fused !== undefined,
  });

  const answer = useMutation({
    // One at a time, so that each starts from the revision that the last one made.
    scope: { id: reading },
    mutationFn: (labelId?: string) => {
      const label = queryClient.getQueryData<Annotation[]>(queryKey)?.find((one) => one.id === labelId);
      if (!label) return data(api.POST(`${ANNOTATIONS}normal/`, { params: { path }, body: { reading } }));
      const body = { revision: label.revision, confirmed: !label.confirmed };
      return data(api.POST(`${ANNOTATIONS}{id}/confirm/`, { params: { path: { ...path, id: label.id } }, body }));
    },
    onSuccess: (changed) =>
      queryClient.setQueryData<Annotation[]>(queryKey, (all = []) => [
        ...all.filter((one) => one.id !== changed.id),
        changed,
      ]),
    onError: () => query.refetch(),
  });

  // Regions that were only looked at are for reviewers: the reader confirms what they said.
  const dictated = query.data?.filter(({ origin }) => origin === "dictation");
  const normal = query.data?.find(({ finding }) => finding === "normal");
  return {
    job: pending,
    query: { ...query, data: dictated?.sort((a, b) => (a.time ?? 0) - (b.time ?? 0) || a.id.localeCompare(b.id)) },
    isNormal: normal?.confirmed ?? false,
    toggle: (label: Annotation) => answer.mutate(label.id),
    toggleNormal: () => answer.mutate(normal?.id),
  };
}
