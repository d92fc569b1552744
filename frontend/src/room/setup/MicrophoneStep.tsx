import { Button, Checkbox, Group, Select, Text } from "@mantine/core";
import { IconMicrophone } from "@tabler/icons-react";
import { useEffect, useRef } from "react";
import type { Microphone } from "../capture/microphone";
import type { Session } from "../capture/session";
import { useStore } from "../queries";
import classes from "../room.module.css";
import { Step } from "./Step";

const METER_RANGE_DB = 60;

function Meter({ microphone }: { microphone: Microphone }) {
  const bar = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const timer = setInterval(() => {
      const filled = Math.max(0, 1 + (20 * Math.log10(microphone.level)) / METER_RANGE_DB);
      bar.current?.style.setProperty("scale", `${filled} 1`);
    }, 60);
    return () => clearInterval(timer);
  }, [microphone]);
  return (
    <div className={classes.meter} aria-hidden>
      <div ref={bar} />
    </div>
  );
}

export function MicrophoneStep({ session, allowed }: { session: Session; allowed: boolean }) {
  const { microphone, station } = session;
  const { status, problem, device, devices, heardVoice } = useStore(microphone);
  const { withoutDictation } = useStore(session);

  function choose(chosen: string | null) {
    station.choose({ microphone: chosen ?? undefined });
    microphone.open(chosen ?? undefined);
  }
  const skip = (
    <Checkbox
      size="xs"
      c="dimmed"
      label="Read without dictation"
      checked={withoutDictation}
      onChange={(event) => session.readWithoutDictation(event.currentTarget.checked)}
    />
  );
  const note = (text: string, color = "dimmed") => (
    <Text size="sm" c={color} flex={1}>
      {text}
    </Text>
  );
  return (
    <Step title="Microphone" icon={IconMicrophone} done={withoutDictation || heardVoice} aside={allowed && skip}>
      {!allowed && note("It stays off until you agree.")}
      {allowed && withoutDictation && note("Only your gaze is recorded, so no finding will be named.")}
      {status === "opening" && note("Allow the microphone if the browser asks.")}
      {status === "failed" && (
        <Group wrap="nowrap" role="alert">
          {note(problem ?? "", "orange.3")}
          <Button size="xs" variant="default" onClick={() => microphone.open(station.state.setup.microphone)}>
            Try again
          </Button>
        </Group>
      )}
      {status === "open" && (
        <Group wrap="nowrap">
          <Select size="xs" w={230} aria-label="Input device" data={devices} value={device} onChange={choose} />
          <Meter microphone={microphone} />
          <Text size="xs" c="dimmed" w={120} ta="right">
            {heardVoice ? "Your voice is heard" : "Say a few words"}
          </Text>
        </Group>
      )}
    </Step>
  );
}
