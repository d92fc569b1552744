// The jobs of the open project, kept current over one socket.

import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useMemo, useSyncExternalStore } from "react";
import { api, data, type Schemas, socketUrl } from "../api/client";
import { allPages, queryClient } from "../api/queries";
import { CONTRIBUTORS, useProject } from "./session";

export type Job = Schemas["Job"];

const RECONNECT_MS = 3000;

let known = new Map<string, Job>();
const listeners = new Set<(changed: Job[]) => void>();

export function isUnfinished(job: Job): boolean {
  return job.status === "queued" || job.status === "running";
}

/** Takes in jobs from any source. An answer that the socket has overtaken is ignored. */
export function learnJobs(jobs: Job[]): Job[] {
  const changed = jobs.filter((job) => {
    const before = known.get(job.id);
    if (!before) return true;
    const later = Date.parse(job.updated_at) - Date.parse(before.updated_at);
    return later > 0 || (later === 0 && isUnfinished(before) && job.status !== before.status);
  });
  if (changed.length) {
    known = new Map([...known, ...changed.map((job) => [job.id, job] as const)]);
    for (const listener of listeners) listener(changed);
  }
  return jobs;
}

function subscribe(listener: (changed: Job[]) => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function useJobSocket() {
  const { id, role } = useProject();
  useEffect(() => {
    if (!CONTRIBUTORS.includes(role)) return;
    let socket: WebSocket;
    let timer: number;
    function connect() {
      socket = new WebSocket(socketUrl(`/ws/projects/${id}/jobs/`));
      socket.onopen = () => queryClient.invalidateQueries({ queryKey: [id, "jobs"] });
      socket.onmessage = (event) => learnJobs(JSON.parse(event.data).jobs);
      socket.onclose = () => {
        timer = setTimeout(connect, RECONNECT_MS);
      };
    }
    connect();
    return () => {
      clearTimeout(timer);
      socket.onclose = socket.onmessage = null;
      // Closing a socket that is still connecting logs an error.
      if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
      else socket.close();
      known = new Map();
    };
  }, [id, role]);
}

/** Every job heard of so far, newest first. */
export function useKnownJobs(): Job[] {
  const jobs = useSyncExternalStore(subscribe, () => known);
  return useMemo(() => [...jobs.values()].sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at)), [jobs]);
}

/** The jobs that match, live and newest first: `useJobs({ subject: reading.id })`. */
export function useJobs(filter: Partial<Pick<Job, "subject" | "kind" | "status">>): Job[] {
  const { id, path, role } = useProject();
  useQuery({
    queryKey: [id, "jobs", filter],
    queryFn: () =>
      allPages(api.GET("/api/v1/projects/{project_id}/jobs/", { params: { path, query: filter } })).then(learnJobs),
    enabled: CONTRIBUTORS.includes(role),
  });
  return useKnownJobs().filter((job) =>
    Object.entries(filter).every(([key, value]) => job[key as keyof Job] === value),
  );
}

export function useJob(jobId: string | null | undefined): Job | undefined {
  const { id, path } = useProject();
  useQuery({
    queryKey: [id, "jobs", jobId],
    queryFn: async () => {
      const params = { path: { ...path, id: jobId as string } };
      return learnJobs([await data(api.GET("/api/v1/projects/{project_id}/jobs/{id}/", { params }))]);
    },
    enabled: Boolean(jobId),
  });
  return useKnownJobs().find((job) => job.id === jobId);
}

/** Runs `onEnded` for each job that is learnt to have succeeded or failed, for instance to refresh a list. */
export function useJobEnded(onEnded: (job: Job) => void) {
  const ended = useEffectEvent(onEnded);
  useEffect(
    () =>
      subscribe(async (changed) => {
        // A refresh would join a first fetch that is under way, whose answer may be from before the job ended.
        const loading = queryClient.getQueryCache().findAll({ predicate: ({ state }) => state.status === "pending" });
        await Promise.allSettled(loading.map((query) => query.promise));
        for (const job of changed) if (!isUnfinished(job)) ended(job);
      }),
    [],
  );
}
