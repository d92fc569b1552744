import { Anchor, Loader, Stack, Text } from "@mantine/core";
import { IconUserQuestion } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link, useParams } from "react-router";
import { useProject } from "../../shell/session";
import { EmptyState, Loaded } from "../../shell/states";
import { hang } from "../../viewer/hanging";
import { Session } from "../capture/session";
import { CONNECTION_WARNINGS } from "../capture/warnings";
import { type Assignment, assignmentQuery, learnAssignment, useConsent, useStore, useUplink } from "../queries";
import { Preparation } from "../setup/Preparation";
import { Labels } from "./Labels";
import { Stage } from "./Stage";
import { AnotherWindow } from "./signs";
import { useRunning } from "./useRunning";
import { useStudyViewer } from "./useStudyViewer";

function Saving({ session }: { session: Session }) {
  const { href } = useProject();
  const warning = CONNECTION_WARNINGS[useStore(session.uplink.connection).status];
  return (
    <Stack flex={1} align="center" justify="center" gap="xs" role="status">
      <Loader size="sm" color="dark.2" />
      <Text size="sm">Saving the reading</Text>
      <Text size="sm" c="dimmed" mih="1.5em">
        {warning && `${warning}. The study is finished as soon as the server has it.`}
      </Text>
      {warning && (
        <Anchor component={Link} to={href("worklist")} size="sm">
          Go to your worklist, and leave this tab open
        </Anchor>
      )}
    </Stack>
  );
}

function Study({ session, assignment }: { session: Session; assignment: Assignment }) {
  const { phase, recording, warnings, others } = useStore(session);
  const study = useStudyViewer(assignment.study, hang);
  const consent = useConsent();
  // The browser's Back button can lead straight to another study.
  const astray = recording !== undefined && recording.assignment !== assignment.id;
  useEffect(() => void (astray && session.pause()), [astray, session]);
  if (recording && !astray) {
    const { station, link } = session;
    return (
      <Stage
        {...study}
        {...{ station, link, recording, warnings }}
        onPause={() => session.pause()}
        onFinish={() => session.finish()}
      >
        <AnotherWindow others={others} />
      </Stage>
    );
  }
  if (assignment.state === "ended") return <Labels {...study} assignment={assignment} />;
  if (phase === "finishing") return <Saving session={session} />;
  return (
    <Loaded query={consent}>
      {(given) => <Preparation session={session} assignment={assignment} consent={given} />}
    </Loaded>
  );
}

function NotYours() {
  const action = (
    <Anchor component={Link} to={useProject().href("worklist")}>
      Go to your worklist
    </Anchor>
  );
  return <EmptyState icon={IconUserQuestion} title="This study is assigned to someone else" action={action} />;
}

/** The session, with its microphone and calibration, lasts from one study to the next. */
export default function RoomPage() {
  const { id } = useProject();
  const uplink = useUplink();
  const session = useRunning(() => new Session(uplink, (assignment) => learnAssignment(id, assignment)));
  const query = useQuery(assignmentQuery(id, useParams().assignmentId as string));
  if (!session) return null;
  return (
    <Loaded query={query}>
      {(assignment) =>
        assignment.reader === session.uplink.reader.user ? (
          <Study key={assignment.id} session={session} assignment={assignment} />
        ) : (
          <NotYours />
        )
      }
    </Loaded>
  );
}
