import { Alert, Group, Text, Title } from "@mantine/core";
import { useEffect, useEffectEvent, useState } from "react";
import type { Schemas } from "../../api/client";
import { PageBar } from "../../shell/PageBar";
import { useProject } from "../../shell/session";
import { useShortcuts } from "../../shell/shortcuts";
import { LoadingState } from "../../shell/states";
import type { Status } from "../capture/connection";
import type { Session } from "../capture/session";
import { KeyButton } from "../parts";
import { type Assignment, startOnArrival, useStore } from "../queries";
import { AnotherWindow, RecordingSign } from "../reading/signs";
import type { TargetCount } from "./CalibrationRun";
import { ConsentStep } from "./ConsentStep";
import { GazeStep } from "./GazeStep";
import { MicrophoneStep } from "./MicrophoneStep";
import { MonitorStep } from "./MonitorStep";
import { Sheet } from "./Sheet";

/** A bridge is heard from once a second. */
const BRIDGE_WAIT_MS = 2500;

const NOT_ONLINE: Record<Exclude<Status, "online">, string> = {
  connecting: "Connecting to the server.",
  offline: "The server cannot be reached. What you recorded is kept in this browser.",
  signedOut: "You are signed out. Open a new sign-in link in another tab; what you recorded is kept.",
  someoneElse: "Someone else is signed in to this browser. What you recorded is kept until you sign in again.",
  forbidden: "You are no longer a reader of this project.",
};

interface Props {
  session: Session;
  assignment: Assignment;
  consent: Schemas["Consent"];
}

/** The first thing that stands in the way of recording. */
function useObstacle({ session, assignment, consent }: Props): string | undefined {
  const { status } = useStore(session.uplink.connection);
  const microphone = useStore(session.microphone);
  const { withoutDictation } = useStore(session);
  useStore(session.station);
  if (status !== "online" && !session.canGoOnOffline(assignment.id)) return NOT_ONLINE[status];
  if (!consent.given_at) return "Recording starts only after your consent.";
  if (!withoutDictation && microphone.status !== "open") return "The microphone is not on yet.";
  return session.station.obstacle;
}

/** Starts a study that the reader has asked for, unless something needs them. True while that is undecided. */
function useStartOnArrival({ session, assignment: { id }, consent }: Props, obstacle: string | undefined): boolean {
  const [asked, setAsked] = useState(() => startOnArrival.has(id));
  const { microphone, station, uplink } = session;
  const possible = asked && consent.given_at !== null && station.state.setup.confirmed;
  const opening = !session.state.withoutDictation && ["closed", "opening"].includes(microphone.state.status);
  const waking = opening || uplink.connection.state.status === "connecting";
  const patience = station.isTracked && !station.state.device ? BRIDGE_WAIT_MS : 0;
  useEffect(() => {
    startOnArrival.delete(id);
    if (possible && !obstacle) session.start(id);
    if (possible && waking) return;
    const timer = setTimeout(() => setAsked(false), possible && obstacle ? patience : 0);
    return () => clearTimeout(timer);
  }, [session, id, possible, obstacle, waking, patience]);
  return possible;
}

function useMicrophone({ session, consent }: Props) {
  const { microphone, station } = session;
  const { withoutDictation } = useStore(session);
  const wanted = consent.given_at !== null && !withoutDictation;
  const open = useEffectEvent(
    () => microphone.state.status === "closed" && microphone.open(station.state.setup.microphone),
  );
  useEffect(() => void (wanted ? open() : microphone.close()), [wanted, microphone]);
}

/** What the main window shows before a reading and during a pause. No image is on it. */
export function Preparation(props: Props) {
  const { session, assignment, consent } = props;
  const { href } = useProject();
  const { phase, problem, others } = useStore(session);
  const { behind } = useStore(session.uplink);
  const { status } = useStore(session.uplink.connection);
  const [targets, setTargets] = useState<TargetCount>();
  const obstacle = useObstacle(props);
  useMicrophone(props);
  const arriving = useStartOnArrival(props, obstacle);
  const [straightIn, setStraightIn] = useState(arriving);
  if (straightIn && !arriving && phase === "idle") setStraightIn(false);

  const begun = assignment.state !== "waiting";
  const start = () => obstacle || targets || session.start(assignment.id);
  const finish = () => begun && !targets && session.finish(assignment);
  useShortcuts("Reading", [
    { keys: ["Space", "Enter"], label: begun ? "Resume" : "Start reading", run: start },
    { keys: "Shift+Enter", label: "Finish the study", run: finish },
  ]);
  const resume = useEffectEvent(() => session.isLeading && start());
  useEffect(() => {
    const listening = new AbortController();
    session.link.listen(
      (message) => message.type === "command" && message.command === "resume" && resume(),
      listening.signal,
    );
    return () => listening.abort();
  }, [session]);

  if (straightIn && !behind) return <LoadingState label="Starting" />;
  return (
    <>
      <PageBar
        title={assignment.study_name}
        description={<RecordingSign on={false} />}
        back={{ to: href("worklist"), label: "Worklist" }}
      >
        <AnotherWindow others={others} labelled />
      </PageBar>
      <Sheet>
        <Title order={2} size="h1">
          {begun ? "Paused" : "Before you start"}
        </Title>
        <Text size="sm" c="dimmed" mt={4} mb="md">
          {begun
            ? "Nothing is recorded, and the images are hidden, until you resume."
            : "This browser remembers your set-up."}
        </Text>
        {problem && (
          <Alert color="orange" mb="md">
            {problem}
          </Alert>
        )}
        <ConsentStep consent={consent} />
        <MicrophoneStep session={session} allowed={consent.given_at !== null} />
        <MonitorStep station={session.station} />
        <GazeStep station={session.station} targets={targets} setTargets={setTargets} />
        <Group mt="md" gap="xs" wrap="nowrap">
          <Text size="sm" c="dimmed" flex={1} role="status">
            {obstacle ?? (status === "online" ? behind && "Sending what you recorded earlier." : NOT_ONLINE[status])}
          </Text>
          {begun && (
            <KeyButton variant="default" keys="⇧ Enter" flex="none" onClick={finish}>
              Finish
            </KeyButton>
          )}
          <KeyButton
            keys="Space"
            flex="none"
            disabled={obstacle !== undefined}
            loading={phase === "starting"}
            onClick={start}
          >
            {begun ? "Resume" : "Start reading"}
          </KeyButton>
        </Group>
      </Sheet>
    </>
  );
}
