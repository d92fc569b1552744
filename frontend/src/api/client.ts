import createClient from "openapi-fetch";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** A refusal by the server, or (with status 0) a failure to reach it. `message` is fit to show. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly code = "",
    readonly fields: Record<string, string[]> = {},
  ) {
    super(message);
  }
}

/** `fetch` as the signed-in user. It throws an ApiError unless the answer is a success. */
export async function send(input: RequestInfo, init?: RequestInit): Promise<Response> {
  const request = new Request(input, init);
  request.headers.set("X-CSRFToken", document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "");
  const response = await fetch(request).catch((cause) => {
    if (request.signal.aborted) throw cause;
    throw new ApiError("The server cannot be reached. Check that it is running, and your connection.", 0, "offline");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  if (error?.code === "not_authenticated")
    error.message = "You are signed out. Open a new sign-in link, then try again.";
  const message = error?.message ?? `The server answered with an error (${response.status}).`;
  throw new ApiError(message, response.status, error?.code, error?.fields);
}

/** The typed client: `await data(api.GET("/api/v1/projects/"))`. */
export const api = createClient<paths>({ fetch: send });

export async function data<T>(answer: Promise<{ data?: T }>): Promise<NonNullable<T>> {
  return (await answer).data as NonNullable<T>;
}

export function socketUrl(path: string): string {
  return new URL(path, location.origin.replace(/^http/, "ws")).href;
}

export function isSignedOut(error: unknown): boolean {
  return error instanceof ApiError && error.status === 401;
}
