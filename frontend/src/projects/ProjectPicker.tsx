import { Badge, Button, Divider, Group, NavLink, Stack, Text, TextInput, Title } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, Navigate, useNavigate } from "react-router";
import { api, data } from "../api/client";
import { queryClient } from "../api/queries";
import { Lobby } from "../shell/Brand";
import { formatName } from "../shell/format";
import { fieldError, submitting } from "../shell/forms";
import { LAST_PROJECT_KEY } from "../shell/ProjectLayout";
import { signOut } from "../shell/SignIn";
import { meQuery, type Project, projectsQuery } from "../shell/session";
import { Loaded } from "../shell/states";

function NewProject() {
  const navigate = useNavigate();
  const create = useMutation({
    mutationFn: (name: string) => data(api.POST("/api/v1/projects/", { body: { name } })),
    meta: { showsError: true },
    async onSuccess({ id }) {
      await queryClient.invalidateQueries(projectsQuery);
      navigate(`/projects/${id}/import`);
    },
  });
  return (
    <form onSubmit={submitting(({ name }) => create.mutate(name))}>
      <Group align="flex-start" gap="xs">
        <TextInput
          name="name"
          aria-label="Project name"
          placeholder="Name of a new project"
          flex={1}
          required
          maxLength={120}
          error={fieldError(create.error, "name")}
        />
        <Button type="submit" loading={create.isPending}>
          Create project
        </Button>
      </Group>
    </form>
  );
}

function Choices({ projects }: { projects: Project[] }) {
  const me = useQuery(meQuery).data;
  const hint = me?.can_create_projects
    ? "A project holds studies, the readings of them and the people who work on them."
    : "You are in no project yet. Ask an admin to add you.";
  return (
    <Lobby>
      <Stack gap="md">
        <Title order={1}>{projects.length ? "Your projects" : "Welcome"}</Title>
        {projects.length === 0 ? (
          <Text size="sm" c="dimmed">
            {hint}
          </Text>
        ) : (
          <Stack gap={2} mx={-12} mah="50dvh" style={{ overflowY: "auto" }}>
            {projects.map(({ id, name, description, role }) => (
              <NavLink
                key={id}
                component={Link}
                to={`/projects/${id}`}
                label={name}
                description={description}
                bdrs="md"
                flex="none"
                rightSection={<Badge color="gray">{formatName(role)}</Badge>}
              />
            ))}
          </Stack>
        )}
        {me?.can_create_projects && <NewProject />}
        <Divider />
        <Group justify="space-between">
          <Text size="xs" c="dimmed">
            Signed in as {me?.name}
          </Text>
          <Button size="compact-xs" variant="subtle" color="gray" onClick={signOut}>
            Sign out
          </Button>
        </Group>
      </Stack>
    </Lobby>
  );
}

/** With `resume`, it goes straight to the project last used, or to the only one. */
export function ProjectPicker({ resume = false }: { resume?: boolean }) {
  return (
    <Loaded query={useQuery(projectsQuery)}>
      {(projects) => {
        const last = projects.find(({ id }) => projects.length === 1 || id === localStorage.getItem(LAST_PROJECT_KEY));
        return resume && last ? <Navigate to={`/projects/${last.id}`} replace /> : <Choices projects={projects} />;
      }}
    </Loaded>
  );
}
