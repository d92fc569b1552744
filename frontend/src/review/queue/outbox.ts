// Edits wait here, and in localStorage, until the server has them. Each has an id, so sending one twice is harmless.

import { ApiError, api, data, type Schemas } from "../../api/client";
import { ANNOTATIONS, type Annotation } from "../annotations";

export type Edit =
  | { annotation: string; review: Schemas["ReviewRequest"] }
  | { annotation: string; add: Schemas["NewAnnotationRequest"] };

export interface Outcome {
  annotation: string;
  /** As the server has it now. After a refusal it may be gone. */
  saved?: Annotation;
  refusal?: ApiError;
}

const RETRY_MS = 2000;
const outboxes = new Map<string, Outbox>();

export function outboxOf(userId: string, projectId: string): Outbox {
  const prefix = `gazemark:edits:1:${userId}:${projectId}:`;
  if (!outboxes.has(prefix)) outboxes.set(prefix, new Outbox(prefix, userId, projectId));
  return outboxes.get(prefix) as Outbox;
}

class Outbox {
  state: { pending: number; obstacle?: "offline" | "signed out" } = { pending: 0 };
  /** Settles when all that was put in so far has been answered. */
  emptied: Promise<void> = Promise.resolve();
  private waiting = new Map<string, Edit>();
  private listeners = new Set<(outcome?: Outcome) => void>();
  private lastStamp = 0;

  constructor(
    private prefix: string,
    private userId: string,
    private projectId: string,
  ) {
    const stored = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    for (const key of stored.sort()) this.send(key, JSON.parse(localStorage[key]));
  }

  put(edit: Edit) {
    this.lastStamp = Math.max(Date.now(), this.lastStamp + 1);
    const key = `${this.prefix}${this.lastStamp}:${edit.annotation}`;
    this.send(key, edit);
    try {
      localStorage[key] = JSON.stringify(edit);
    } catch {
      // The store is full, so the page must stay open until this edit has gone.
      const warn = (event: Event) => event.preventDefault();
      window.addEventListener("beforeunload", warn);
      this.emptied.then(() => window.removeEventListener("beforeunload", warn));
    }
  }

  holds(annotation: string): boolean {
    return [...this.waiting.values()].some((edit) => edit.annotation === annotation);
  }

  subscribe = (listener: (outcome?: Outcome) => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  private send(key: string, edit: Edit) {
    this.waiting.set(key, edit);
    this.announce(this.state.obstacle);
    this.emptied = this.emptied.then(async () => {
      while (this.waiting.has(key)) await this.attempt(key, edit);
    });
  }

  private async attempt(key: string, edit: Edit) {
    const { annotation } = edit;
    try {
      // Someone else may have signed in meanwhile, and the edit must not go under their name.
      if (this.state.obstacle && (await data(api.GET("/api/v1/me/"))).id !== this.userId) {
        throw new ApiError("Someone else is signed in.", 401);
      }
      const saved = await this.request(edit);
      this.forget((other) => other === key);
      this.announce(undefined, { annotation, saved });
    } catch (error) {
      const status = error instanceof ApiError ? error.status : 0;
      if (status === 0 || status === 401 || status === 429 || status >= 500) {
        this.announce(status === 401 ? "signed out" : "offline");
        return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
      const params = { path: { project_id: this.projectId, id: annotation } };
      const saved = await data(api.GET(`${ANNOTATIONS}{id}/`, { params })).catch(() => undefined);
      // Later edits of this label, until the page shows the server's, were made on top of the refused one.
      this.forget((other) => this.waiting.get(other)?.annotation === annotation);
      this.announce(undefined, { annotation, saved, refusal: error as ApiError });
    }
  }

  private request(edit: Edit): Promise<Annotation> {
    const path = { project_id: this.projectId };
    if ("add" in edit) return data(api.POST(ANNOTATIONS, { params: { path }, body: edit.add }));
    const params = { path: { ...path, id: edit.annotation } };
    return data(api.POST(`${ANNOTATIONS}{id}/review/`, { params, body: edit.review }));
  }

  private forget(isDone: (key: string) => boolean) {
    for (const key of [...this.waiting.keys()].filter(isDone)) {
      this.waiting.delete(key);
      localStorage.removeItem(key);
    }
  }

  private announce(obstacle: Outbox["state"]["obstacle"], outcome?: Outcome) {
    this.state = { pending: this.waiting.size, obstacle };
    for (const listener of this.listeners) listener(outcome);
  }
}
