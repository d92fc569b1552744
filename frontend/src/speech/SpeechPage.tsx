import { Alert, Anchor, Button, Card, Group, Stack, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useCallback, useState } from "react";
import { Link, useBeforeUnload, useBlocker } from "react-router";
import { ApiError, api, data, type Schemas } from "../api/client";
import { queryClient } from "../api/queries";
import { Confirm } from "../shell/Confirm";
import { formatCount } from "../shell/format";
import { submitting } from "../shell/forms";
import { useJobEnded, useJobs } from "../shell/jobs";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { Loaded } from "../shell/states";
import { RecognitionFields } from "./RecognitionFields";
import { VocabularyEditor } from "./VocabularyEditor";
import { type Vocabulary, withoutBlankRows } from "./vocabulary";

type Settings = Schemas["SpeechSettings"];

const SPEECH = "/api/v1/projects/{project_id}/speech/";

function OutdatedReadings({ count }: { count: number }) {
  const { path, href } = useProject();
  const queued = useJobs({ kind: "transcribe", status: "queued" }).length > 0;
  const running = useJobs({ kind: "transcribe", status: "running" }).length > 0;
  const again = useMutation({ mutationFn: () => api.POST(`${SPEECH}process/`, { params: { path } }) });
  if (!count) return null;
  return (
    <Alert color="accent" role="status">
      <Group justify="space-between" wrap="nowrap">
        <Text size="sm">
          {formatCount(count, "reading was", "readings were")} processed with earlier settings. Processing again keeps
          every correction and review decision.
        </Text>
        {again.isSuccess && (queued || running) ? (
          <Anchor component={Link} to={href("activity")} size="sm" flex="none">
            Processing… see activity
          </Anchor>
        ) : (
          <Button variant="default" size="xs" flex="none" loading={again.isPending} onClick={() => again.mutate()}>
            Process again
          </Button>
        )}
      </Group>
    </Alert>
  );
}

function SettingsForm({ saved, choices }: { saved: Settings; choices: Schemas["SpeechChoices"] }) {
  const { id, path } = useProject();
  // A draft keeps the revision that it began from, so that a colleague's change is noticed on saving.
  const [draft, setDraft] = useState<Settings>();
  const settings = draft ?? saved;
  const save = useMutation({
    mutationFn: () => {
      const body = { ...settings, vocabulary: withoutBlankRows(settings.vocabulary) };
      return data(api.PUT(SPEECH, { params: { path }, body }));
    },
    meta: { showsError: true },
    onSuccess(result) {
      queryClient.setQueryData([id, "speech"], result);
      queryClient.invalidateQueries({ queryKey: [id, "transcript"] });
      setDraft(undefined);
      // A toast would cover the offer to process again.
      if (!result.outdated_readings) notifications.show({ color: "teal", message: "Speech settings saved." });
    },
  });
  const changeVocabulary = useCallback(
    (change: (old: Vocabulary) => Vocabulary) =>
      setDraft((old = saved) => ({ ...old, vocabulary: change(old.vocabulary) })),
    [saved],
  );
  function discard() {
    setDraft(undefined);
    save.reset();
    queryClient.invalidateQueries({ queryKey: [id, "speech"] });
  }
  const leaving = useBlocker(Boolean(draft));
  useBeforeUnload(useCallback((event) => draft && event.preventDefault(), [draft]));
  const conflict = save.error instanceof ApiError && save.error.status === 409;
  return (
    <form onSubmit={submitting(() => save.mutate())}>
      <Stack maw={960}>
        <RecognitionFields
          settings={settings}
          choices={choices}
          onChange={(changes) => setDraft({ ...settings, ...changes })}
        />
        <VocabularyEditor vocabulary={settings.vocabulary} presets={choices.presets} onChange={changeVocabulary} />
        {(draft || saved.outdated_readings > 0) && (
          <Card padding={draft ? "sm" : 0} pos="sticky" bottom={12} shadow="xl" bg="dark.6" style={{ zIndex: 2 }}>
            {draft ? (
              <Group gap="xs" wrap="nowrap">
                <Text size="sm" flex={1} c={save.error ? "red.4" : "dimmed"} role={save.error ? "alert" : undefined}>
                  {save.error?.message ?? "You have unsaved changes."}
                </Text>
                <Button variant="default" flex="none" onClick={discard}>
                  {conflict ? "Discard mine and load theirs" : "Discard"}
                </Button>
                <Button
                  type="submit"
                  flex="none"
                  loading={save.isPending}
                  disabled={!settings.vocabulary.findings.length}
                >
                  Save
                </Button>
              </Group>
            ) : (
              <OutdatedReadings count={saved.outdated_readings} />
            )}
          </Card>
        )}
      </Stack>
      {leaving.state === "blocked" && (
        <Confirm
          title="Leave without saving?"
          action="Leave"
          onConfirm={async () => leaving.proceed()}
          onClose={leaving.reset}
        >
          Your changes to the speech settings will be lost.
        </Confirm>
      )}
    </form>
  );
}

export default function SpeechPage() {
  const { id, path } = useProject();
  const settings = useQuery({ queryKey: [id, "speech"], queryFn: () => data(api.GET(SPEECH, { params: { path } })) });
  const choices = useQuery({
    queryKey: [id, "speech-choices"],
    queryFn: () => data(api.GET(`${SPEECH}choices/`, { params: { path } })),
    staleTime: Infinity,
  });
  useJobEnded((job) => job.kind === "transcribe" && settings.refetch());
  return (
    <>
      <PageHeader title="Speech" description="How dictation is recognised, and which words become labels." />
      <Loaded query={settings}>
        {(saved) => (
          <Loaded query={choices}>{(offered) => <SettingsForm key={id} saved={saved} choices={offered} />}</Loaded>
        )}
      </Loaded>
    </>
  );
}
