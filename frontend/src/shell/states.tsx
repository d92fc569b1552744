import { Button, Center, Loader, Stack, Text, ThemeIcon, Title } from "@mantine/core";
import { useIntersection } from "@mantine/hooks";
import { type Icon, IconAlertTriangle, IconLock, IconMapQuestion, IconPlugOff } from "@tabler/icons-react";
import { type ReactNode, useEffect } from "react";
import { ApiError, isSignedOut } from "../api/client";
import type { CursorList } from "../api/queries";

interface EmptyStateProps {
  icon: Icon;
  title: string;
  /** What is missing, and how to get it. */
  children?: ReactNode;
  action?: ReactNode;
  color?: string;
}

export function EmptyState({ icon: Glyph, title, children, action, color = "gray" }: EmptyStateProps) {
  return (
    <Stack align="center" justify="center" gap="xs" py={56} px="md" flex={1}>
      <ThemeIcon size={52} radius="xl" variant="light" color={color} mb={4}>
        <Glyph size={26} stroke={1.5} />
      </ThemeIcon>
      <Title order={2}>{title}</Title>
      <Text component="div" c="dimmed" size="sm" ta="center" maw={460}>
        {children}
      </Text>
      {action && <Center mt="sm">{action}</Center>}
    </Stack>
  );
}

export function LoadingState({ label = "Loading" }: { label?: string }) {
  return (
    <Center py={72} flex={1} role="status" aria-label={label}>
      <Loader size="sm" color="dark.2" />
    </Center>
  );
}

function describe(error: Error): { icon: Icon; title: string; text?: string } {
  const status = error instanceof ApiError ? error.status : undefined;
  if (status === 0) return { icon: IconPlugOff, title: "No connection" };
  if (isSignedOut(error)) return { icon: IconLock, title: "Signed out" };
  if (status === 403) return { icon: IconLock, title: "Not open to your role" };
  if (status === 404) return { icon: IconMapQuestion, title: "Not found", text: "It may have been deleted." };
  return { icon: IconAlertTriangle, title: "Something went wrong" };
}

export function ErrorState({ error, retry }: { error: Error; retry?: () => void }) {
  const { icon, title, text = error.message } = describe(error);
  const action = retry && (
    <Button variant="default" onClick={() => retry()}>
      Try again
    </Button>
  );
  return (
    <Stack role="alert" flex={1}>
      <EmptyState icon={icon} title={title} color="orange" action={action}>
        {text}
      </EmptyState>
    </Stack>
  );
}

interface Query<T> {
  data: T | undefined;
  error: Error | null;
  refetch: () => unknown;
}

/** Shows its children once the query has data; until then, the wait or the failure. */
export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ErrorState error={query.error} retry={query.refetch} /> : <LoadingState />;
}

interface ListedProps<T> {
  list: CursorList<T>;
  empty: ReactNode;
  children: (items: T[]) => ReactNode;
}

/** A cursor list in all its states: loading, failed, empty, and growing as it is scrolled. */
export function Listed<T>({ list, empty, children }: ListedProps<T>) {
  return (
    <Loaded query={list}>
      {() => (
        <>
          {list.items.length ? children(list.items) : empty}
          <LoadMore list={list} />
        </>
      )}
    </Loaded>
  );
}

export function LoadMore<T>({ list }: { list: CursorList<T> }) {
  const { ref, entry } = useIntersection({ rootMargin: "300px" });
  const { hasNextPage, isFetching, isError, fetchNextPage } = list;
  const due = entry?.isIntersecting && hasNextPage && !isFetching && !isError;
  useEffect(() => {
    if (due) fetchNextPage();
  }, [due, fetchNextPage]);
  if (!hasNextPage) return null;
  return (
    <Center ref={ref} py="md">
      <Button variant="subtle" color="gray" loading={isFetching} onClick={() => fetchNextPage()}>
        Show more
      </Button>
    </Center>
  );
}
