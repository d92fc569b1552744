import { Alert, Button, Group, Stack, Text, ThemeIcon } from "@mantine/core";
import { Dropzone, type FileWithPath } from "@mantine/dropzone";
import { IconFiles, IconFolder, IconUpload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef } from "react";
import { useNavigate } from "react-router";
import { useProject } from "../shell/session";
import { startUpload } from "./transfers";

/** Takes files and folders, starts their upload and goes to its page. */
export function FileDrop({ title, children }: { title: string; children: ReactNode }) {
  const { id, href } = useProject();
  const navigate = useNavigate();
  const chooseFiles = useRef<() => void>(null);
  const folderInput = useRef<HTMLInputElement>(null);
  const start = useMutation({
    mutationFn: (files: FileWithPath[]) => startUpload(id, files),
    meta: { showsError: true },
    onSuccess: (upload) => navigate(href(`import/${upload.id}`)),
  });
  return (
    <>
      <Dropzone
        onDrop={(files) => start.mutate(files)}
        openRef={chooseFiles}
        activateOnClick={false}
        activateOnKeyboard={false}
        useFsAccessApi={false}
        enablePointerEvents
        loading={start.isPending}
        radius="lg"
        inputProps={{ "aria-label": "Files" }}
      >
        <Stack align="center" gap="xs" py={36}>
          <ThemeIcon size={52} radius="xl" variant="light">
            <IconUpload size={24} stroke={1.6} />
          </ThemeIcon>
          <Text size="lg" fw={600}>
            {title}
          </Text>
          <Text size="sm" c="dimmed" ta="center" maw={520}>
            {children}
          </Text>
          <Group gap="xs" mt="xs">
            <Button leftSection={<IconFolder size={16} />} onClick={() => folderInput.current?.click()}>
              Choose a folder
            </Button>
            <Button variant="default" leftSection={<IconFiles size={16} />} onClick={() => chooseFiles.current?.()}>
              Choose files
            </Button>
          </Group>
        </Stack>
      </Dropzone>
      <input
        ref={folderInput}
        type="file"
        aria-label="Folder"
        hidden
        {...{ webkitdirectory: "" }}
        onChange={({ currentTarget }) => {
          start.mutate([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
      {start.error && (
        <Alert color="red" mt="sm" title="Nothing was uploaded">
          {start.error.message}
        </Alert>
      )}
    </>
  );
}
