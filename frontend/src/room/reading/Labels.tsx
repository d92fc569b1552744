import { Badge, Box, Group, Stack, Text, Title, UnstyledButton } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { useNavigate } from "react-router";
import { api, data } from "../../api/client";
import { type Annotation, findingName, pointOf } from "../../review/annotations";
import { formatName } from "../../shell/format";
import { JobProgress } from "../../shell/JobProgress";
import { PageBar } from "../../shell/PageBar";
import { useProject } from "../../shell/session";
import { useShortcuts } from "../../shell/shortcuts";
import { Loaded } from "../../shell/states";
import { MARK_COLORS } from "../../shell/theme";
import { hang } from "../../viewer/hanging";
import { Marker } from "../../viewer/overlay";
import type { Shown } from "../../viewer/useDrawing";
import { ViewerToolbar } from "../../viewer/ViewerToolbar";
import { ViewportGrid } from "../../viewer/ViewportGrid";
import { KeyButton } from "../parts";
import { ASSIGNMENTS, type Assignment, UNFINISHED, useEnterRoom } from "../queries";
import classes from "../room.module.css";
import { RecordingSign } from "./signs";
import { useLabels } from "./useLabels";
import { type StudyViewer, useStudyViewer } from "./useStudyViewer";

/** The way on to the next study, whose first images load meanwhile. */
function Onward({ filled }: { filled: boolean }) {
  const { id, path, href } = useProject();
  const [enter, navigate] = [useEnterRoom(), useNavigate()];
  const query = { mine: true, state: UNFINISHED, limit: 1 };
  const following = useQuery({
    queryKey: [id, "assignments", query],
    queryFn: () => data(api.GET(ASSIGNMENTS, { params: { path, query } })),
    gcTime: 0,
  });
  const next = following.data?.results.at(0);
  useStudyViewer(next?.study, hang);
  const [asked, setAsked] = useState(false);
  const go = useEffectEvent(() => (next ? enter(next, { replace: true }) : navigate(href("worklist"))));
  useEffect(() => {
    if (asked && !following.isPending) go();
  }, [asked, following.isPending]);
  useShortcuts("Reading", [{ keys: "Enter", label: "Next study", run: () => setAsked(true) }]);
  return (
    <KeyButton keys="Enter" variant={filled ? "filled" : "default"} onClick={() => setAsked(true)}>
      {next || following.isPending ? "Next study" : "Back to the worklist"}
    </KeyButton>
  );
}

function LabelCard({ label, current, onClick }: { label: Annotation; current: boolean; onClick: () => void }) {
  const source = label.provenance.gaze_source;
  const place = pointOf(label) ? `Slice ${label.slice + 1}` : label.provenance.unplaced_because || "Not placed";
  return (
    <UnstyledButton
      className={classes.label}
      aria-current={current}
      ref={(element) => void (current && element?.scrollIntoView({ block: "nearest" }))}
      onMouseDown={(event) => event.preventDefault()}
      onClick={onClick}
    >
      <Group justify="space-between" wrap="nowrap">
        <Text size="sm" fw={600}>
          {findingName(label)}
        </Text>
        <Badge color={label.confirmed ? "teal" : "yellow"}>{label.confirmed ? "Confirmed" : "Proposed"}</Badge>
      </Group>
      <Text size="sm" my={4}>
        “{label.words.map(({ text }) => text).join(" ")}”
      </Text>
      <Text size="xs" c="dimmed">
        {[place, source && formatName(source)].filter(Boolean).join(" · ")}
      </Text>
    </UnstyledButton>
  );
}

/** What a reader sees once a study has ended. */
export function Labels({ assignment, viewer, series }: StudyViewer & { assignment: Assignment }) {
  const { href } = useProject();
  const { job, query, isNormal, toggle, toggleNormal } = useLabels(assignment.reading as string);
  const labels = query.data ?? [];
  const [index, setIndex] = useState(0);
  const current = labels.at(Math.min(index, labels.length - 1));
  const step = (by: number) => setIndex(Math.max(0, Math.min(labels.length - 1, index + by)));
  const canBeNormal = query.data !== undefined && (isNormal || !labels.some(({ confirmed }) => confirmed));

  function confirm() {
    if (!current || (isNormal && !current.confirmed)) return;
    toggle(current);
    if (!current.confirmed) step(1);
  }
  useShortcuts("Labels", [
    { keys: "c", label: "Confirm this label, or take that back", run: confirm },
    { keys: ["ArrowRight", "j"], label: "Next label", run: () => step(1) },
    { keys: ["ArrowLeft", "k"], label: "Previous label", run: () => step(-1) },
    { keys: "n", label: "Mark the study normal, or take that back", run: () => canBeNormal && toggleNormal() },
  ]);

  const own = series.data?.find(({ id }) => id === current?.series);
  const turnTo = useEffectEvent(() => {
    if (!own || !current) return;
    const showing = viewer.views.slice(0, viewer.layout).findIndex((view) => view?.series.id === own.id);
    const viewport = showing < 0 ? viewer.active : showing;
    viewer.show(own, { slice: current.slice, window: viewer.views[showing]?.window ?? own.window }, viewport);
    viewer.activate(viewport);
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: only another label turns the view.
  useEffect(() => turnTo(), [current?.id, own?.id]);

  const placedOn = (seriesId: string) => labels.filter((label) => label.series === seriesId && pointOf(label));
  const overlay = (shown: Shown) =>
    placedOn(shown.view.series.id)
      .filter((label) => label === current || label.slice === shown.view.slice)
      .map((label) => (
        <Marker
          key={label.id}
          shown={shown}
          at={{ x: label.x as number, y: label.y as number }}
          color={label.confirmed ? MARK_COLORS.accepted : MARK_COLORS.proposed}
          label={findingName(label)}
          faint={label !== current || label.slice !== shown.view.slice}
        />
      ));
  const toConfirm = !isNormal && labels.some(({ confirmed }) => !confirmed);
  return (
    <>
      <PageBar
        title={assignment.study_name}
        description={<RecordingSign on={false} />}
        back={{ to: href("worklist"), label: "Worklist" }}
      >
        <ViewerToolbar viewer={viewer} />
      </PageBar>
      <div className={classes.row}>
        <Loaded query={series}>
          {() => (
            <ViewportGrid
              viewer={viewer}
              overlay={overlay}
              markedSlices={({ id }) => placedOn(id).map(({ slice }) => slice)}
            />
          )}
        </Loaded>
        <aside className={classes.panel} aria-label="Labels">
          <Group justify="space-between" mih={22}>
            <Title order={2} size="h3">
              Labels
            </Title>
            {isNormal && <Badge color="teal">Marked normal</Badge>}
          </Group>
          <Box flex={1} mih={0} style={{ overflowY: "auto" }}>
            {job ? (
              <JobProgress job={job} />
            ) : (
              <Loaded query={query}>
                {() =>
                  labels.length ? (
                    labels.map((label, at) => (
                      <LabelCard
                        key={label.id}
                        label={label}
                        current={label === current}
                        onClick={() => setIndex(at)}
                      />
                    ))
                  ) : (
                    <Text size="sm" c="dimmed">
                      No finding was heard in your dictation.
                    </Text>
                  )
                }
              </Loaded>
            )}
          </Box>
          <Stack gap="xs">
            {current && (
              <KeyButton
                keys="C"
                variant={toConfirm ? "filled" : "default"}
                disabled={isNormal && !current.confirmed}
                onClick={confirm}
              >
                {current.confirmed ? "Take back" : "Confirm"}
              </KeyButton>
            )}
            <KeyButton keys="N" variant="default" disabled={!canBeNormal} onClick={toggleNormal}>
              {isNormal ? "Not normal after all" : "Mark normal"}
            </KeyButton>
            <Onward filled={!toConfirm} />
          </Stack>
        </aside>
      </div>
    </>
  );
}
