import { Button, Card, Stack, Textarea, TextInput } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import { api } from "../api/client";
import { queryClient } from "../api/queries";
import { fieldError, submitting } from "../shell/forms";
import { PageHeader } from "../shell/PageHeader";
import { projectsQuery, useProject } from "../shell/session";

export default function SettingsPage() {
  const project = useProject();
  const save = useMutation({
    mutationFn: ({ name, description }: Record<string, string>) =>
      api.PATCH("/api/v1/projects/{project_id}/", {
        params: { path: project.path },
        body: { name, description },
      }),
    meta: { showsError: true },
    async onSuccess() {
      await queryClient.invalidateQueries(projectsQuery);
      notifications.show({ color: "teal", message: "Settings saved." });
    },
  });
  return (
    <>
      <PageHeader title="Settings" />
      <Card maw={620}>
        <form onSubmit={submitting(save.mutate)}>
          <Stack>
            <TextInput
              name="name"
              label="Project name"
              defaultValue={project.name}
              required
              maxLength={120}
              error={fieldError(save.error, "name")}
            />
            <Textarea
              name="description"
              label="Description"
              defaultValue={project.description}
              rows={3}
              maxLength={2000}
            />
            <Button type="submit" mr="auto" loading={save.isPending}>
              Save
            </Button>
          </Stack>
        </form>
      </Card>
    </>
  );
}
