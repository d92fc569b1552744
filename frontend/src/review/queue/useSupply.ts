// Where a queue's labels come from: claimed from the server's queue, or paged from the decided ones.

import { useEffect, useRef, useState } from "react";
import { api, data, type Schemas } from "../../api/client";
import { useProject } from "../../shell/session";
import { ANNOTATIONS, type Annotation, type Filter } from "../annotations";

export const PILES = ["proposed", "disputed", "accepted", "rejected"] as const;

export interface Selection {
  pile: (typeof PILES)[number];
  order: NonNullable<Schemas["TakeRequest"]["order"]>;
  filter: Filter;
  /** Only labels that a crop is enough to judge. */
  plain: boolean;
}

const QUEUE = "/api/v1/projects/{project_id}/queue/";
const RENEW_MS = 120_000;

/** Giving back and taking are kept in order, or a page that has closed could end the next one's claims. */
let lastRequest: Promise<unknown> = Promise.resolve();
function inTurn<T>(request: () => Promise<T>): Promise<T> {
  const answer = lastRequest.then(request);
  lastRequest = answer.catch(() => {});
  return answer;
}

export function useSupply(
  { pile, order, filter, plain }: Selection,
  after: Promise<void>,
  take: (more: Annotation[]) => void,
) {
  const { id } = useProject();
  const path = { project_id: id };
  const [state, setState] = useState<{ started: boolean; busy: boolean; dry: boolean; error: Error | null }>({
    started: false,
    busy: false,
    dry: false,
    error: null,
  });
  const cursor = useRef<string>(undefined);
  const claims = pile === "proposed" || pile === "disputed";

  async function fetchMore(count: number): Promise<[Annotation[], boolean]> {
    await after;
    if (claims) {
      const body = { count, order, plain, disputed: pile === "disputed", fresh: !state.started };
      const taken = await inTurn(() => data(api.POST(QUEUE, { params: { path, query: filter }, body })));
      return [taken, taken.length < count];
    }
    const query = { ...filter, status: pile, cursor: cursor.current };
    const { results, next } = await data(api.GET(ANNOTATIONS, { params: { path, query } }));
    if (next) cursor.current = new URL(next).searchParams.get("cursor") ?? undefined;
    return [results, !next];
  }

  async function more(count: number) {
    setState((before) => ({ ...before, busy: true, error: null }));
    try {
      const [items, dry] = await fetchMore(count);
      take(items);
      setState({ started: true, busy: false, dry, error: null });
    } catch (error) {
      setState((before) => ({ ...before, busy: false, error: error as Error }));
    }
  }

  useEffect(() => {
    if (!claims) return;
    const params = { path: { project_id: id } };
    const renew = () => document.hidden || inTurn(() => api.POST(QUEUE, { params, body: { count: 0 } }));
    const giveBack = () => void inTurn(() => api.DELETE(QUEUE, { params, keepalive: true }));
    const timer = setInterval(renew, RENEW_MS);
    window.addEventListener("pagehide", giveBack);
    return () => {
      clearInterval(timer);
      window.removeEventListener("pagehide", giveBack);
      giveBack();
    };
  }, [id, claims]);

  return { ...state, more, lookAgain: () => setState((before) => ({ ...before, dry: false, error: null })) };
}
