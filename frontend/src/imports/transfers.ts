// Resumable uploads. They live outside React, so they go on while the user visits other pages.

import type { FileWithPath } from "@mantine/dropzone";
import { useSyncExternalStore } from "react";
import { ApiError, api, data, type Schemas, send } from "../api/client";
import { queryClient } from "../api/queries";

export type Upload = Schemas["Upload"];

export const UPLOADS = "/api/v1/projects/{project_id}/uploads/";

export interface Transfer {
  state: "sending" | "reconnecting" | "stopped" | "sent";
  sentBytes: number;
  bytesPerSecond?: number;
  error?: string;
}

const PARALLEL_CHUNKS = 3;
const RETRY_MS = 2000;

const transfers = new Map<string, Transfer>();
const stoppers = new Map<string, AbortController>();
const listeners = new Set<() => void>();

/** What to call the files of an upload in its report. Names can identify patients, so they are kept only here. */
export const sourceNames = new Map<string, string[]>();

/** The server says "file 3" in its errors. This puts the name back, if this tab sent the file. */
export function withFileNames(message: string, id: string): string {
  return message.replace(/\bfile (\d+)\b(?! of the zip)/g, (text, number) => sourceNames.get(id)?.[number - 1] ?? text);
}

window.addEventListener("beforeunload", (event) => {
  if (stoppers.size) event.preventDefault();
});

function report(id: string, change: Partial<Transfer>) {
  transfers.set(id, { state: "sending", sentBytes: 0, ...transfers.get(id), ...change });
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function useTransfer(id: string): Transfer | undefined {
  return useSyncExternalStore(subscribe, () => transfers.get(id));
}

export function storedBytes({ size, chunk_size, missing }: Upload): number {
  return missing.reduce((stored, chunk) => stored - Math.min(chunk_size, size - chunk * chunk_size), size);
}

function pathOf(file: FileWithPath): string {
  return (file.webkitRelativePath || file.path || file.name).replace(/^\.?\//, "");
}

/** Tells whether these are the files of an interrupted upload, unchanged, without keeping their names (FNV-1a). */
function fingerprint(files: FileWithPath[]): string {
  let hash = 0x811c9dc5;
  for (const file of files) {
    for (const character of `${pathOf(file)}\n${file.size}\n${file.lastModified}\n`) {
      hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
    }
  }
  return (hash >>> 0).toString(16);
}

export function fetchUpload(project_id: string, id: string): Promise<Upload> {
  return data(api.GET(`${UPLOADS}{id}/`, { params: { path: { project_id, id } } }));
}

async function untilReached(id: string, signal: AbortSignal, request: () => Promise<unknown>) {
  for (;;) {
    signal.throwIfAborted();
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof ApiError && (error.status === 0 || error.status > 501))) throw error;
      report(id, { state: "reconnecting" });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** Read before it is sent, since `fetch` reports a file that has gone as a network failure. */
function read(chunk: Blob): Promise<ArrayBuffer> {
  return chunk.arrayBuffer().catch(() => {
    throw new Error("A file was changed or moved while it was being sent.");
  });
}

async function transfer(project_id: string, upload: Upload, bytes: Blob, signal: AbortSignal) {
  const { id, chunk_size } = upload;
  const [waiting, before, started] = [[...upload.missing], storedBytes(upload), performance.now()];
  let sentBytes = before;
  report(id, { state: "sending", sentBytes, error: undefined });

  async function sendChunks() {
    for (let chunk = waiting.shift(); chunk !== undefined; chunk = waiting.shift()) {
      const body = await read(bytes.slice(chunk * chunk_size, (chunk + 1) * chunk_size));
      const request = { method: "PUT", body, headers: { "Content-Type": "application/octet-stream" }, signal };
      await untilReached(id, signal, () =>
        send(`/api/v1/projects/${project_id}/uploads/${id}/chunks/${chunk}/`, request),
      );
      sentBytes += body.byteLength;
      report(id, {
        state: "sending",
        sentBytes,
        bytesPerSecond: (1000 * (sentBytes - before)) / (performance.now() - started),
      });
    }
  }

  await Promise.all(Array.from({ length: PARALLEL_CHUNKS }, sendChunks));
  await untilReached(id, signal, () => api.POST(`${UPLOADS}{id}/finish/`, { params: { path: { project_id, id } } }));
  report(id, { state: "sent" });
}

/** Starts sending the files, or goes on with an interrupted upload of the same ones. It returns at once. */
export async function startUpload(project_id: string, dropped: FileWithPath[]): Promise<Upload> {
  if (!dropped.length) throw new Error("There are no files in that folder.");
  const files = dropped.toSorted((a, b) => (pathOf(a) < pathOf(b) ? -1 : 1));
  const bytes = new Blob(files);
  const key = `gazemark:upload:${project_id}:${bytes.size}:${fingerprint(files)}`;
  const earlierId = localStorage.getItem(key);
  const earlier = earlierId ? await fetchUpload(project_id, earlierId).catch(() => undefined) : undefined;
  const body = { files: files.map((file) => ({ path: pathOf(file), size: file.size })) };
  const upload =
    earlier?.state === "open" ? earlier : await data(api.POST(UPLOADS, { params: { path: { project_id } }, body }));
  if (stoppers.has(upload.id)) return upload;

  const stopper = new AbortController();
  localStorage.setItem(key, upload.id);
  sourceNames.set(upload.id, files.map(pathOf));
  stoppers.set(upload.id, stopper);
  transfer(project_id, upload, bytes, stopper.signal)
    .then(() => localStorage.removeItem(key))
    .catch((error) =>
      report(upload.id, { state: "stopped", error: stopper.signal.aborted ? undefined : error.message }),
    )
    .finally(() => {
      stopper.abort();
      stoppers.delete(upload.id);
      queryClient.invalidateQueries({ queryKey: [project_id, "uploads"] });
    });
  return upload;
}

export async function cancelUpload(project_id: string, id: string) {
  stoppers.get(id)?.abort();
  await api.DELETE(`${UPLOADS}{id}/`, { params: { path: { project_id, id } } });
}
