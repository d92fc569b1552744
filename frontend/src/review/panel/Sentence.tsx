import { ActionIcon, Group, Text, Tooltip } from "@mantine/core";
import { IconPlayerPlayFilled, IconPlayerStopFilled } from "@tabler/icons-react";
import { useRef, useState } from "react";
import { useProject } from "../../shell/session";
import { useShortcuts } from "../../shell/shortcuts";
import type { Annotation } from "../annotations";
import classes from "../review.module.css";

const MARGIN_SECONDS = 0.3;

/** What the reader said, playable. Give it the annotation's id as its key. */
export function Sentence({ annotation: { reading, words } }: { annotation: Annotation }) {
  const { id } = useProject();
  const audio = useRef<HTMLAudioElement>(null);
  const [heard, setHeard] = useState<number>();
  const [failed, setFailed] = useState(false);
  const start = (words[0]?.start ?? 0) - MARGIN_SECONDS;
  const end = (words.at(-1)?.end ?? 0) + MARGIN_SECONDS;
  const playing = heard !== undefined;

  function toggle() {
    if (!audio.current) return;
    if (playing) return audio.current.pause();
    audio.current.currentTime = 0;
    // Moving on to the next label interrupts it, and a clip that fails to load is reported by onError.
    audio.current.play().catch(() => {});
  }
  useShortcuts("Sentence", [{ keys: "Space", label: "Play or stop the sentence", run: toggle }]);

  return (
    <Group wrap="nowrap" align="flex-start" gap="sm" className={classes.sentence}>
      <Tooltip label={failed ? "The audio cannot be loaded" : "Play the sentence (Space)"}>
        <ActionIcon
          variant="light"
          color="accent"
          size="lg"
          radius="xl"
          aria-label={playing ? "Stop" : "Play the sentence"}
          disabled={failed}
          onClick={toggle}
        >
          {playing ? <IconPlayerStopFilled size={15} /> : <IconPlayerPlayFilled size={15} />}
        </ActionIcon>
      </Tooltip>
      <Text size="md" lh={1.55}>
        {words.map((word) => (
          <span
            key={`${word.start}${word.text}`}
            data-keyword={word.keyword || undefined}
            data-ahead={(playing && word.start > heard) || undefined}
          >
            {word.text}{" "}
          </span>
        ))}
      </Text>
      {/* biome-ignore lint/a11y/useMediaCaption: the words stand beside it. */}
      <audio
        ref={audio}
        preload="auto"
        src={`/api/v1/projects/${id}/readings/${reading}/audio/?start=${start.toFixed(2)}&end=${end.toFixed(2)}`}
        onPlay={() => setHeard(start)}
        onTimeUpdate={({ currentTarget }) =>
          setHeard(currentTarget.paused ? undefined : start + currentTarget.currentTime)
        }
        onPause={() => setHeard(undefined)}
        onError={() => setFailed(true)}
      />
    </Group>
  );
}
