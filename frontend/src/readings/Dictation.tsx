import { Card } from "@mantine/core";
import { useRef, useState } from "react";
import type { Schemas } from "../api/client";
import { useProject } from "../shell/session";
import { TranscriptPanel } from "../speech/TranscriptPanel";

/** The transcript with its audio, so that it can be checked by ear and corrected. */
export function Dictation({ reading }: { reading: Schemas["ReadingDetail"] }) {
  const { id } = useProject();
  const audio = useRef<HTMLAudioElement>(null);
  const [time, setTime] = useState(reading.start);

  function playFrom(seconds: number) {
    if (!audio.current) return;
    audio.current.currentTime = seconds - reading.start;
    // A pause or another jump interrupts it, which is no failure.
    audio.current.play().catch(() => {});
  }

  return (
    <Card h="calc(100vh - 170px)" pos="sticky" top={16} padding="xs">
      <TranscriptPanel projectId={id} readingId={reading.id} time={time} onSeek={playFrom} />
      {/* biome-ignore lint/a11y/useMediaCaption: the words stand above it. */}
      <audio
        ref={audio}
        controls
        preload="metadata"
        style={{ width: "100%", height: 36, flex: "none" }}
        src={`/api/v1/projects/${id}/readings/${reading.id}/audio/`}
        onTimeUpdate={({ currentTarget }) => setTime(reading.start + currentTarget.currentTime)}
      />
    </Card>
  );
}
