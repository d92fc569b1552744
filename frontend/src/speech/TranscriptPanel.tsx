import { ActionIcon, Group, Text, TextInput, Tooltip } from "@mantine/core";
import { IconHistory, IconHourglass, IconMicrophoneOff, IconSearch, IconTextPlus } from "@tabler/icons-react";
import { type KeyboardEvent, useCallback, useDeferredValue, useEffect, useMemo, useRef, useState } from "react";
import { formatClock } from "../shell/format";
import { EmptyState, Loaded } from "../shell/states";
import { PassageEditor } from "./PassageEditor";
import { RevisionHistory } from "./RevisionHistory";
import { SentenceRow } from "./SentenceRow";
import classes from "./TranscriptPanel.module.css";
import { endOf, liesIn, type Passage, passageOf, startOf, type Transcript, textOf, useTranscript } from "./transcript";

const ADDED_SECONDS = 2;
const LINGER_SECONDS = 0.5;

interface Props {
  projectId: string;
  readingId: string;
  /** The playhead. Its sentence is marked and kept in view. */
  time: number;
  onSeek: (time: number) => void;
}

/** A reading's dictation, with its findings marked, to read, search and correct. It fills its parent and scrolls. */
export function TranscriptPanel(props: Props) {
  const query = useTranscript(props.projectId, props.readingId);
  return (
    <section className={classes.panel} aria-label="Transcript">
      <Loaded query={query}>
        {(transcript) =>
          transcript.status === "no_audio" ? (
            <EmptyState icon={IconMicrophoneOff} title="No dictation">
              This reading was recorded without audio.
            </EmptyState>
          ) : transcript.status === "waiting" ? (
            <EmptyState icon={IconHourglass} title="Not transcribed yet">
              The words appear here when they are ready.
            </EmptyState>
          ) : (
            <Sentences key={props.readingId} {...props} transcript={transcript} reload={query.refetch} />
          )
        }
      </Loaded>
    </section>
  );
}

function moveOrEdit(event: KeyboardEvent) {
  const row = (event.target as HTMLElement).closest("li");
  if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "e") row.querySelectorAll("button")[1]?.click();
  else if (event.key === "ArrowDown") row.nextElementSibling?.querySelector("button")?.focus();
  else if (event.key === "ArrowUp") row.previousElementSibling?.querySelector("button")?.focus();
  else return;
  event.preventDefault();
  event.stopPropagation();
}

interface SentencesProps extends Props {
  transcript: Transcript;
  reload: () => Promise<{ data?: Transcript }>;
}

function Sentences({ projectId, readingId, time, onSeek, transcript, reload }: SentencesProps) {
  const [search, setSearch] = useState("");
  const [passage, setPassage] = useState<Passage>();
  const [historyOpen, setHistoryOpen] = useState(false);
  const list = useRef<HTMLOListElement>(null);
  const opener = useRef<Element>(null);
  const latestSeek = useRef(onSeek);
  useEffect(() => {
    latestSeek.current = onSeek;
  });
  const seek = useCallback((to: number) => latestSeek.current(to), []);
  const edit = useCallback((chosen: Passage) => {
    opener.current = document.activeElement;
    setPassage(chosen);
  }, []);

  const sought = useDeferredValue(search.trim().toLowerCase());
  const shown = useMemo(
    () => transcript.sentences.filter((sentence) => textOf(sentence.words).toLowerCase().includes(sought)),
    [transcript, sought],
  );
  const reached = shown.filter((sentence) => startOf(sentence) <= time + 0.01).length - 1;
  const playing = reached >= 0 && time <= endOf(shown[reached]) + LINGER_SECONDS ? reached : -1;
  const editable = transcript.status === "complete";

  useEffect(() => {
    const [box, row] = [list.current, list.current?.children[reached] as HTMLElement | undefined];
    if (!box || !row) return;
    const top = row.offsetTop - box.scrollTop;
    // Not scrollIntoView, which would also move the page around the panel.
    if (top < 0 || top + row.offsetHeight > box.clientHeight) box.scrollTop = row.offsetTop - box.clientHeight / 3;
  }, [reached]);

  const rows = useMemo(
    () =>
      shown.map((sentence, index) => {
        const touches = (stretch: Passage) => sentence.words.some((word) => liesIn(word, stretch));
        return (
          <SentenceRow
            key={`${startOf(sentence)} ${endOf(sentence)}`}
            sentence={sentence}
            playing={index === playing}
            editing={Boolean(passage && touches(passage))}
            corrected={transcript.revisions.some(touches)}
            tabStop={index === Math.max(reached, 0)}
            onSeek={seek}
            onEdit={editable ? edit : undefined}
          />
        );
      }),
    [shown, playing, reached, passage, transcript.revisions, editable, seek, edit],
  );

  function closeEditor() {
    setPassage(undefined);
    if (opener.current instanceof HTMLElement) opener.current.focus();
  }

  return (
    <>
      <Group gap={4} p="xs" wrap="nowrap">
        <TextInput
          type="search"
          size="xs"
          flex={1}
          aria-label="Search the transcript"
          placeholder="Search the transcript"
          leftSection={<IconSearch size={14} />}
          value={search}
          onChange={(event) => setSearch(event.currentTarget.value)}
        />
        {editable && (
          <Tooltip label={`Add missed words at ${formatClock(time)}`}>
            <ActionIcon
              aria-label="Add missed words"
              onClick={() => edit(passageOf(transcript, time, time + ADDED_SECONDS))}
            >
              <IconTextPlus size={17} />
            </ActionIcon>
          </Tooltip>
        )}
        {transcript.revisions.length > 0 && (
          <Tooltip label="Corrections">
            <ActionIcon aria-label="Corrections" onClick={() => setHistoryOpen(true)}>
              <IconHistory size={17} />
            </ActionIcon>
          </Tooltip>
        )}
      </Group>
      <ol ref={list} className={classes.list} lang={transcript.language} onKeyDown={moveOrEdit}>
        {rows}
        {!shown.length && (
          <Text component="li" size="sm" c="dimmed" ta="center" p="md">
            {sought ? "No sentence holds these words." : "No speech was heard."}
          </Text>
        )}
      </ol>
      {passage ? (
        <PassageEditor
          key={`${passage.start} ${passage.draft}`}
          path={{ project_id: projectId, id: readingId }}
          passage={passage}
          reload={reload}
          onClose={closeEditor}
        />
      ) : (
        <footer className={classes.legend}>
          <span data-stance="asserted">finding</span>
          <span data-stance="uncertain">uncertain</span>
          <span data-stance="denied">denied</span>
          <Text size="xs" ml="auto" title={transcript.engine}>
            {editable ? `Whisper ${transcript.model}` : "Still listening…"}
          </Text>
        </footer>
      )}
      {historyOpen && (
        <RevisionHistory
          transcript={transcript}
          onClose={() => setHistoryOpen(false)}
          onRestore={(restored) => {
            setHistoryOpen(false);
            edit(restored);
          }}
        />
      )}
    </>
  );
}
