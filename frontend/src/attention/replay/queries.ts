import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, data, type Schemas } from "../../api/client";
import { allPages, queryClient } from "../../api/queries";
import { useProject } from "../../shell/session";

export type Reading = Schemas["ReadingDetail"];
export type Stretch = Schemas["Replay"];
export type RecordedView = Schemas["ReplayView"];
export type Finding = Schemas["Annotation"] & { time: number };

/** A long reading is loaded a stretch at a time. Each begins early enough to hold its first gaze trail. */
export const STRETCH_SECONDS = 60;
export const TRAIL_SECONDS = 1.5;

export function useReading(id: string) {
  const project = useProject();
  const params = { path: { ...project.path, id } };
  return useQuery({
    queryKey: [project.id, "readings", id],
    queryFn: () => data(api.GET("/api/v1/projects/{project_id}/readings/{id}/", { params })),
  });
}

function stretchQuery(project_id: string, { id, start, duration }: Reading, index: number) {
  const from = start + index * STRETCH_SECONDS;
  const params = { path: { project_id, id }, query: { start: from - TRAIL_SECONDS, end: from + STRETCH_SECONDS } };
  return queryOptions({
    queryKey: [project_id, "replay", id, duration, index],
    queryFn: () => data(api.GET("/api/v1/projects/{project_id}/readings/{id}/replay/", { params })),
    staleTime: Infinity,
  });
}

/** The views and the gaze around a time. The next stretch is fetched ahead. */
export function useStretch(reading: Reading, time: number) {
  const { id } = useProject();
  const index = Math.floor((time - reading.start) / STRETCH_SECONDS);
  useEffect(() => {
    if ((index + 1) * STRETCH_SECONDS < reading.duration)
      queryClient.prefetchQuery(stretchQuery(id, reading, index + 1));
  }, [id, reading, index]);
  return useQuery({ ...stretchQuery(id, reading, index), placeholderData: keepPreviousData });
}

/** What the reader named, in order of time. */
export function useFindings(reading: string) {
  const { id, path } = useProject();
  return useQuery({
    queryKey: [id, "replay", reading, "findings"],
    queryFn: async () => {
      const params = { path, query: { reading, origin: "dictation" as const, limit: 1000 } };
      const annotations = await allPages(api.GET("/api/v1/projects/{project_id}/annotations/", { params }));
      return annotations.filter((one): one is Finding => one.time !== null).sort((a, b) => a.time - b.time);
    },
  });
}

/** How many of the items, which are in order of time, lie at or before it. */
export function countUntil<T>(items: T[], time: number, timeOf: (item: T) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle] as T) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}
