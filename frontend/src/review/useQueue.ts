// The annotations under review. A decided one keeps its place, so that the reviewer can step back to it.

import { useMutation } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { ApiError, api, data } from "../api/client";
import { queryClient } from "../api/queries";
import { useProject } from "../shell/session";
import { ANNOTATIONS, type Annotation, type Change, type Filter, useAnnotations } from "./annotations";

const LOAD_AHEAD = 20;

export function useQueue(filter: Filter, startAt: string | null) {
  const { id, path } = useProject();
  const list = useAnnotations(filter);
  const [changed, setChanged] = useState<Record<string, Annotation>>({});
  const [currentId, setCurrentId] = useState(startAt);

  const items = useMemo(() => {
    const byId = new Map(list.items.map((item) => [item.id, item]));
    for (const item of Object.values(changed)) {
      if (item.revision >= (byId.get(item.id)?.revision ?? 0)) byId.set(item.id, item);
    }
    return [...byId.values()];
  }, [list.items, changed]);

  const found = items.findIndex((item) => item.id === currentId);
  const index = Math.max(found, 0);
  const seeking = currentId !== null && found < 0;
  const { hasNextPage, isFetching, isError, fetchNextPage } = list;
  const needsMore = hasNextPage && !isFetching && !isError && (seeking || index + LOAD_AHEAD > items.length);
  useEffect(() => {
    if (needsMore) fetchNextPage();
  }, [needsMore, fetchNextPage]);

  const learn = (item: Annotation) => setChanged((before) => ({ ...before, [item.id]: item }));
  const save = useMutation({
    mutationFn: ({ item, change }: { item: Annotation; change: Change }) =>
      data(
        api.POST(`${ANNOTATIONS}{id}/review/`, {
          params: { path: { ...path, id: item.id } },
          body: { ...change, revision: item.revision },
        }),
      ),
    onSuccess(saved, { change }) {
      learn(saved);
      queryClient.invalidateQueries({ queryKey: [id, "annotation-counts"] });
      if (!change.status || change.status === "proposed") return;
      const others = [...items.slice(index + 1), ...items.slice(0, index)];
      setCurrentId((others.find((other) => other.status === "proposed") ?? saved).id);
    },
    async onError(error, { item }) {
      if (error instanceof ApiError && error.status === 409) {
        learn(await data(api.GET(`${ANNOTATIONS}{id}/`, { params: { path: { ...path, id: item.id } } })));
      }
    },
  });

  const current = seeking && hasNextPage ? undefined : items[index];
  return {
    list,
    items,
    current,
    upcoming: items[index + 1],
    saving: save.isPending,
    select: setCurrentId,
    step: (by: number) => setCurrentId(items[index + by]?.id ?? currentId),
    change(change: Change) {
      if (current && !save.isPending) save.mutate({ item: current, change });
    },
  };
}

export type Queue = ReturnType<typeof useQueue>;
