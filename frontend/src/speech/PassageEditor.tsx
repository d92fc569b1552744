import { Button, Group, Text, Textarea } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, useState } from "react";
import { ApiError, api } from "../api/client";
import { formatClock } from "../shell/format";
import classes from "./TranscriptPanel.module.css";
import { type Passage, passageOf, TRANSCRIPT, type Transcript } from "./transcript";

interface Props {
  path: { project_id: string; id: string };
  passage: Passage;
  reload: () => Promise<{ data?: Transcript }>;
  onClose: () => void;
}

export function PassageEditor({ path, passage, reload, onClose }: Props) {
  const { start, end } = passage;
  const [was, setWas] = useState(passage.was);
  const [draft, setDraft] = useState(passage.draft ?? passage.was);
  const text = draft.trim().replace(/\s+/g, " ");
  const save = useMutation({
    mutationFn: () => api.POST(`${TRANSCRIPT}revisions/`, { params: { path }, body: { start, end, was, text } }),
    meta: { showsError: true },
    onSuccess: () => reload().then(onClose),
    async onError(error) {
      if (!(error instanceof ApiError && error.status === 409)) return;
      // The message has shown the other wording, so saving once more replaces it knowingly.
      const { data } = await reload();
      if (data) setWas(passageOf(data, start, end).was);
    },
  });
  const submit = () => (text === was ? onClose() : save.isPending || save.mutate());
  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Enter") submit();
    else onClose();
  }
  return (
    <div className={classes.editor}>
      <Textarea
        label={`What was said at ${formatClock(start)}`}
        value={draft}
        onChange={(event) => setDraft(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        error={save.error?.message}
        maxLength={4000}
        maxRows={6}
        autosize
        autoFocus
        onFocus={({ currentTarget }) => currentTarget.setSelectionRange(draft.length, draft.length)}
      />
      <Text size="xs" c="dimmed" mt={6}>
        Saving makes the labels again. Review decisions are kept.
      </Text>
      <Group justify="flex-end" gap="xs" mt="xs">
        <Button size="xs" variant="subtle" color="gray" onClick={onClose}>
          Cancel
        </Button>
        <Button size="xs" variant="light" loading={save.isPending} disabled={text === was} onClick={submit}>
          {!text && was ? "Delete sentence" : "Save correction"}
        </Button>
      </Group>
    </div>
  );
}
