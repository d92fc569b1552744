import type { SyntheticEvent } from "react";
import { ApiError } from "../api/client";

/** An `onSubmit` that hands over the form's named fields. An unticked checkbox is left out. */
export function submitting(submit: (fields: Record<string, string>) => void) {
  return (event: SyntheticEvent<HTMLFormElement>) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
  };
}

/** What the server said about a field, or else the whole error. Give the mutation `meta: { showsError: true }`. */
export function fieldError(error: Error | null, field: string): string | undefined {
  return (error instanceof ApiError && error.fields[field]?.join(" ")) || error?.message;
}
