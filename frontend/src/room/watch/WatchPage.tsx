import { Badge, Button, Text } from "@mantine/core";
import { IconEye, IconFlagCheck, IconPlayerPause } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { Link, useParams } from "react-router";
import { api, data } from "../../api/client";
import { type Stretch, useReading } from "../../attention/replay/queries";
import { Stage } from "../../attention/replay/Stage";
import { formatClock } from "../../shell/format";
import { PageBar } from "../../shell/PageBar";
import { useProject } from "../../shell/session";
import { EmptyState, Loaded } from "../../shell/states";
import { StateBadge } from "../parts";
import classes from "../room.module.css";

const POLL_MS = 700;
const FRAME_MS = 40;
const FETCHED_SECONDS = 6;
/** Each sender cuts a chunk a second, so the newest second is never whole. */
const [LEAST_DELAY, MOST_DELAY] = [1.2, 3.2];
const STALLED_MS = 5000;

/** Runs smoothly a little behind the newest sample. `stalled` when no more are coming. */
function usePlayhead(end: number) {
  const [playhead, setPlayhead] = useState({ time: end - MOST_DELAY, stalled: false });
  useEffect(() => {
    const received = performance.now();
    let before = received;
    const timer = setInterval(() => {
      const now = performance.now();
      const passed = (now - before) / 1000;
      before = now;
      setPlayhead(({ time }) => ({
        time: Math.min(end - LEAST_DELAY, Math.max(end - MOST_DELAY, time + passed)),
        stalled: now - received > STALLED_MS,
      }));
    }, FRAME_MS);
    return () => clearInterval(timer);
  }, [end]);
  return playhead;
}

function Live({ stretch }: { stretch: Stretch }) {
  const { time, stalled } = usePlayhead(stretch.end);
  if (!stretch.views.length) {
    return (
      <EmptyState icon={IconEye} title="No image is on the reader's screen">
        It appears here a moment after they see one.
      </EmptyState>
    );
  }
  const warning = stalled
    ? "Nothing is arriving from the reader."
    : !stretch.gaze.time.length && "No gaze is on the images.";
  return (
    <>
      <div className={classes.row}>
        <Stage stretch={stretch} time={time} findings={[]} />
      </div>
      <Text className={classes.statusLine} size="xs" lh="26px" c={warning ? "yellow.3" : "dimmed"} role="status">
        {warning || `${formatClock(time)} into the reading, about two seconds behind the reader. They see no gaze dot.`}
      </Text>
    </>
  );
}

export default function WatchPage() {
  const { id, path, href } = useProject();
  const readingId = useParams().readingId as string;
  const reading = useReading(readingId).data;
  const params = { path: { ...path, id: readingId }, query: { last: FETCHED_SECONDS } };
  const newest = useQuery({
    queryKey: [id, "watch", readingId],
    queryFn: () => data(api.GET("/api/v1/projects/{project_id}/readings/{id}/replay/", { params })),
    refetchInterval: ({ state }) => (state.data?.status === "ended" ? false : POLL_MS),
    gcTime: 0,
  });
  const open = (
    <Button component={Link} to={href(`readings/${readingId}`)}>
      Open the reading
    </Button>
  );
  return (
    <>
      <PageBar
        title={reading?.name}
        description={reading?.reader?.name}
        back={{ to: href("assignments"), label: "Assignments" }}
      >
        {newest.isError && newest.data && <Badge color="yellow">No connection</Badge>}
        {newest.data && <StateBadge state={newest.data.status} />}
      </PageBar>
      <Loaded query={newest}>
        {(stretch) => {
          if (stretch.status === "recording") return <Live stretch={stretch} />;
          if (stretch.status !== "paused")
            return <EmptyState icon={IconFlagCheck} title="This reading has ended" action={open} />;
          return (
            <EmptyState icon={IconPlayerPause} title="The reader has paused">
              The picture comes back when they resume.
            </EmptyState>
          );
        }}
      </Loaded>
    </>
  );
}
