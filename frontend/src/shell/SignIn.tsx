import { Alert, Stack, Text, Title } from "@mantine/core";
import { usePrefetchQuery, useQuery } from "@tanstack/react-query";
import { Navigate, Outlet, useLocation } from "react-router";
import { api, isSignedOut } from "../api/client";
import { queryClient } from "../api/queries";
import { Lobby } from "./Brand";
import { Copyable } from "./Copyable";
import { meQuery, projectsQuery } from "./session";
import { Loaded, LoadingState } from "./states";

function SignedOut({ problem }: { problem?: string }) {
  return (
    <Lobby>
      <Stack gap="sm">
        <Title order={1}>Sign in with a link</Title>
        {problem && <Alert color="orange">{problem}</Alert>}
        <Text size="sm" c="dimmed">
          Gazemark has no passwords. Ask an admin of your project for a one-time link.
        </Text>
        <Text size="sm" c="dimmed">
          If you run this server, it printed a link when it started. This command prints a new one:
        </Text>
        <Copyable text="gazemark sign-in" />
      </Stack>
    </Lobby>
  );
}

/** The page that a one-time link opens. The token is in the fragment, which reaches no server log. */
export function SignIn() {
  const token = useLocation().hash.slice(1);
  const attempt = useQuery({
    queryKey: ["sign-in", token],
    queryFn: async () => {
      await api.POST("/api/v1/sign-in/", { body: { token } });
      queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "sign-in" });
      return true;
    },
    enabled: token !== "",
    staleTime: Infinity,
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
  if (attempt.isSuccess || !token) return <Navigate to="/" replace />;
  return attempt.error ? <SignedOut problem={attempt.error.message} /> : <LoadingState label="Signing in" />;
}

/** Once it has let a page through it keeps it, so that a sign-in which expires mid-reading costs no work. */
export function SignedIn() {
  const me = useQuery(meQuery);
  usePrefetchQuery(projectsQuery);
  if (!me.data && isSignedOut(me.error)) return <SignedOut />;
  return <Loaded query={me}>{() => <Outlet />}</Loaded>;
}

export async function signOut() {
  await api.POST("/api/v1/sign-out/");
  location.assign("/");
}
