import { ActionIcon, Anchor, Button, Group, SegmentedControl, Text, Title, Tooltip } from "@mantine/core";
import {
  IconChartDots3,
  IconChevronLeft,
  IconPlayerPauseFilled,
  IconPlayerPlayFilled,
  IconPlayerTrackNext,
  IconPlayerTrackPrev,
  IconVolume,
  IconVolumeOff,
} from "@tabler/icons-react";
import { memo, useState } from "react";
import { Link, useParams, useSearchParams } from "react-router";
import { formatClock } from "../../shell/format";
import { useJobEnded } from "../../shell/jobs";
import { useProject } from "../../shell/session";
import { useShortcuts } from "../../shell/shortcuts";
import { ErrorState, Loaded, LoadingState } from "../../shell/states";
import { type Sentence, useTranscript } from "../../speech/transcript";
import { SourceBadges } from "../wording";
import { Dictation } from "./Dictation";
import { type Finding, type Reading, useFindings, useReading, useStretch } from "./queries";
import classes from "./replay.module.css";
import { Stage } from "./Stage";
import { Timeline } from "./Timeline";
import { usePlayback } from "./usePlayback";

const SPEEDS = [0.5, 1, 2, 4];
/** Going to a finding lands this long before its keyword, to show the eyes getting there. */
const LEAD_SECONDS = 2;
const NO_SENTENCES: Sentence[] = [];
const NO_FINDINGS: Finding[] = [];
const ABSENCES = {
  no_audio: "This reading has no audio.",
  waiting: "The dictation has not been transcribed yet.",
  partial: "Nothing has been said so far.",
  complete: "No speech was heard.",
};

const Heading = memo(function Heading({ reading, study }: { reading: Reading; study?: string }) {
  const { href } = useProject();
  const page = href(`readings/${reading.id}`);
  return (
    <Group component="header" className={classes.heading} gap="sm" wrap="nowrap">
      <Anchor component={Link} to={page} c="dimmed" aria-label="Back to the reading" lh={0}>
        <IconChevronLeft size={18} />
      </Anchor>
      <Title order={2} lineClamp={1}>
        {reading.name}
      </Title>
      <Text size="sm" c="dimmed">
        {reading.reader?.name}
      </Text>
      <SourceBadges simulated={reading.simulated} pointer={reading.gaze_source === "pointer"} />
      <Button
        component={Link}
        to={`${page}/attention?study=${study ?? ""}`}
        variant="default"
        size="xs"
        ml="auto"
        leftSection={<IconChartDots3 size={14} />}
      >
        Attention
      </Button>
    </Group>
  );
});

function Replay({ reading, from }: { reading: Reading; from?: number }) {
  const { id } = useProject();
  const end = reading.start + reading.duration;
  const { audio, time, playing, speed, setSpeed, seek, toggle } = usePlayback(
    reading.start,
    end,
    from ?? reading.start,
  );
  const [muted, setMuted] = useState(false);
  const [silent, setSilent] = useState(false);
  const stretch = useStretch(reading, time);
  const transcript = useTranscript(id, reading.id);
  const named = useFindings(reading.id);
  useJobEnded((job) => job.subject === reading.id && named.refetch());
  const [sentences, findings] = [transcript.data?.sentences ?? NO_SENTENCES, named.data ?? NO_FINDINGS];

  // Unless a time was asked for, open on the first image and not on the blank screen before it.
  const [opened, setOpened] = useState(from !== undefined);
  if (!opened && stretch.data) {
    setOpened(true);
    seek(stretch.data.views[0]?.start ?? time);
  }

  const stops = findings.map((finding) => Math.max(reading.start, finding.time - LEAD_SECONDS));
  const [previous, next] = [stops.findLast((stop) => stop < time - 0.5), stops.find((stop) => stop > time + 0.01)];
  const go = (to?: number) => () => to !== undefined && seek(to);
  const shift = (steps: number) => () => setSpeed(SPEEDS[SPEEDS.indexOf(speed) + steps] ?? speed);
  useShortcuts("Replay", [
    { keys: "Space", label: "Play or pause", run: toggle },
    { keys: "ArrowLeft", label: "Back a second", run: go(time - 1), repeats: true },
    { keys: "ArrowRight", label: "On a second", run: go(time + 1), repeats: true },
    { keys: "Shift+ArrowLeft", label: "Back ten seconds", run: go(time - 10), repeats: true },
    { keys: "Shift+ArrowRight", label: "On ten seconds", run: go(time + 10), repeats: true },
    { keys: "k", label: "Previous finding", run: go(previous) },
    { keys: "j", label: "Next finding", run: go(next) },
    { keys: "Home", label: "To the start", run: go(reading.start) },
    { keys: "-", label: "Slower", run: shift(-1) },
    { keys: "+", label: "Faster", run: shift(1) },
    { keys: "m", label: "Mute", run: () => setMuted(!muted) },
  ]);

  const onShow = stretch.data?.views.findLast((view) => view.start <= time)?.series;
  const absence = transcript.error?.message ?? (transcript.data ? ABSENCES[transcript.data.status] : "");
  const trouble = silent ? "The sound could not be loaded." : named.error && "The findings could not be loaded.";
  return (
    <>
      <Heading reading={reading} study={reading.series.find((series) => series.id === onShow)?.study} />
      <div className={classes.middle}>
        {stretch.error && <ErrorState error={stretch.error} retry={stretch.refetch} />}
        {!stretch.error &&
          (stretch.data ? <Stage stretch={stretch.data} time={time} findings={findings} /> : <LoadingState />)}
        <Dictation sentences={sentences} time={time} seek={seek} absence={absence} />
      </div>
      <footer className={classes.transport}>
        <Group gap="xs" mb="xs">
          <Tooltip label="Previous finding (K)">
            <ActionIcon aria-label="Previous finding" disabled={previous === undefined} onClick={go(previous)}>
              <IconPlayerTrackPrev size={16} />
            </ActionIcon>
          </Tooltip>
          <ActionIcon
            variant="filled"
            color="accent"
            size="lg"
            radius="xl"
            aria-label={playing ? "Pause" : "Play"}
            onClick={toggle}
          >
            {playing ? <IconPlayerPauseFilled size={16} /> : <IconPlayerPlayFilled size={16} />}
          </ActionIcon>
          <Tooltip label="Next finding (J)">
            <ActionIcon aria-label="Next finding" disabled={next === undefined} onClick={go(next)}>
              <IconPlayerTrackNext size={16} />
            </ActionIcon>
          </Tooltip>
          <Text size="sm" ml="xs" style={{ fontVariantNumeric: "tabular-nums" }}>
            {formatClock(time)} / {formatClock(end)}
          </Text>
          <Text size="xs" c="orange" ml="auto" role="status">
            {trouble}
          </Text>
          <SegmentedControl
            size="xs"
            aria-label="Speed"
            data={SPEEDS.map((value) => ({ value: String(value), label: `${value}×` }))}
            value={String(speed)}
            onChange={(value) => setSpeed(Number(value))}
          />
          {reading.has_audio && (
            <>
              <ActionIcon aria-label={muted ? "Unmute" : "Mute"} onClick={() => setMuted(!muted)}>
                {muted ? <IconVolumeOff size={16} /> : <IconVolume size={16} />}
              </ActionIcon>
              <audio
                ref={audio}
                src={`/api/v1/projects/${id}/readings/${reading.id}/audio/`}
                preload="metadata"
                muted={muted}
                onError={() => setSilent(true)}
              />
            </>
          )}
        </Group>
        <Timeline
          reading={reading}
          time={time}
          seek={seek}
          stretch={stretch.data}
          sentences={sentences}
          findings={findings}
        />
      </footer>
    </>
  );
}

export default function ReplayPage() {
  const reading = useReading(useParams().readingId as string);
  const from = Number.parseFloat(useSearchParams()[0].get("t") ?? "");
  return (
    <Loaded query={reading}>
      {(loaded) => <Replay key={loaded.id} reading={loaded} from={Number.isNaN(from) ? undefined : from} />}
    </Loaded>
  );
}
