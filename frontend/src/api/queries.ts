import { notifications } from "@mantine/notifications";
import { keepPreviousData, MutationCache, QueryClient, type QueryKey, useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { ApiError, data, send } from "./client";

export const queryClient = new QueryClient({
  defaultOptions: {
    // "always": a laptop with no network still reaches its own server.
    queries: {
      networkMode: "always",
      retry: (failures, error) =>
        failures < 2 && error instanceof ApiError && (error.status === 0 || error.status > 501),
    },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onError(error, _variables, _result, mutation) {
      if (!mutation.meta?.showsError) notifications.show({ color: "red", message: error.message });
    },
  }),
});

export interface CursorPage<T> {
  next?: string | null;
  results: T[];
}

type FirstPage<T> = () => Promise<{ data?: CursorPage<T> }>;

async function pageAt<T>(link: string): Promise<CursorPage<T>> {
  // Behind a proxy the link may name a host that the browser does not know.
  const { pathname, search } = new URL(link);
  return (await send(pathname + search)).json();
}

/** A cursor-paged list that grows as `<LoadMore list={list} />` scrolls into view. */
export function useCursorList<T>(queryKey: QueryKey, firstPage: FirstPage<T>, options: { enabled?: boolean } = {}) {
  const query = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => (pageParam ? pageAt<T>(pageParam) : data(firstPage())),
    initialPageParam: "",
    getNextPageParam: (page) => page.next ?? undefined,
    placeholderData: keepPreviousData,
    ...options,
  });
  const items = useMemo(() => query.data?.pages.flatMap((page) => page.results) ?? [], [query.data]);
  return { ...query, items };
}

export type CursorList<T> = ReturnType<typeof useCursorList<T>>;

/** Every item of a list that is known to be short. */
export async function allPages<T>(firstPage: ReturnType<FirstPage<T>>): Promise<T[]> {
  let page = await data(firstPage);
  const items = [...page.results];
  while (page.next) {
    page = await pageAt<T>(page.next);
    items.push(...page.results);
  }
  return items;
}
