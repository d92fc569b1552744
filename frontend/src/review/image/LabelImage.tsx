import { useLocalStorage } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Fragment, useEffect, useEffectEvent, useLayoutEffect, useState } from "react";
import type { Schemas } from "../../api/client";
import { useProject } from "../../shell/session";
import { ErrorState } from "../../shell/states";
import { MARK_COLORS } from "../../shell/theme";
import { ImageLayer, Marker } from "../../viewer/overlay";
import type { Point } from "../../viewer/placement";
import { useSeries } from "../../viewer/series";
import type { Shown } from "../../viewer/useDrawing";
import { useViewer } from "../../viewer/useViewer";
import { ViewerToolbar } from "../../viewer/ViewerToolbar";
import { ViewportGrid } from "../../viewer/ViewportGrid";
import { findingName, NORMAL, pointOf } from "../annotations";
import type { Item } from "../queue/item";
import type { Queue } from "../queue/useQueue";
import classes from "../review.module.css";
import { Drawing, type Pen } from "./Drawing";
import { gazeQuery, maskQuery, preload, VERDICT_COLORS, verdictsQuery } from "./evidence";
import { PenBar } from "./PenBar";
import { type Run, united } from "./runs";
import { Shape } from "./Shape";
import type { Sight } from "./useSight";

/** The raw samples that the label was made from. Those on other slices are fainter. */
function Gaze({ shown, replay: { gaze, views } }: { shown: Shown; replay: Schemas["Replay"] }) {
  const dots = (here: boolean) =>
    gaze.view
      .map((index, sample) => {
        const { series, slice } = views[index];
        const wanted = series === shown.view.series.id && (slice === shown.view.slice) === here;
        return wanted ? `M${gaze.x[sample]} ${gaze.y[sample]}h0` : "";
      })
      .join("");
  return (
    <ImageLayer shown={shown}>
      <g stroke={MARK_COLORS.gaze} strokeWidth={3} strokeLinecap="round" data-testid="gaze">
        <path d={dots(true)} opacity={0.7} />
        <path d={dots(false)} opacity={0.2} />
      </g>
    </ImageLayer>
  );
}

function Verdicts({ shown, verdicts }: { shown: Shown; verdicts: Schemas["Verdict"][] }) {
  return verdicts.map((verdict, index) => {
    const [point, color] = [pointOf(verdict), VERDICT_COLORS[index]];
    return (
      verdict.status === "accepted" && (
        <Fragment key={verdict.reviewer.id}>
          <Shape shown={shown} color={color} box={verdict.outline} runs={verdict.runs as Run[]} />
          {point && <Marker shown={shown} at={point} color={color} faint={shown.view.slice !== verdict.slice} />}
        </Fragment>
      )
    );
  });
}

function withNearestSliceCopied(runs: Run[], slice: number): Run[] | undefined {
  const others = runs.map((run) => run[0]).filter((other) => other !== slice);
  if (!others.length) return undefined;
  const nearest = others.reduce((best, other) => (Math.abs(other - slice) < Math.abs(best - slice) ? other : best));
  const copied = runs.filter((run) => run[0] === nearest).map(([, ...rest]): Run => [slice, ...rest]);
  return united([...runs, ...copied]);
}

/** The label in its place on the image, where it can be moved and outlined. */
export function LabelImage({ item, queue, sight }: { item: Item; queue: Queue; sight: Sight }) {
  const { id } = useProject();
  const viewer = useViewer();
  const [pen, setPen] = useState<Pen>({ tool: "point", radiusMm: 3, ball: false });
  const [gazeShown, setGazeShown] = useLocalStorage({ key: "gazemark:review-gaze", defaultValue: true });
  const { data: series, error, refetch } = useSeries(item.series);
  const { data: replay } = useQuery(gazeQuery(id, item));
  const { data: verdicts } = useQuery(verdictsQuery(id, item));
  const stored = useQuery(maskQuery(id, item)).data;
  // Undefined while a stored mask loads: painting then would replace it.
  const runs = item.runs ?? (item.outline?.has_mask ? stored : []);

  const preloadNext = useEffectEvent(() => {
    for (const next of queue.upcoming) preload(id, next);
  });
  const nextIds = queue.upcoming.map((next) => next.id).join();
  // biome-ignore lint/correctness/useExhaustiveDependencies: it runs again when other labels are next.
  useEffect(() => preloadNext(), [nextIds]);

  const turnTo = useEffectEvent(() => {
    const staying = viewer.view?.series.id === item.series ? viewer.view : undefined;
    if (!series || (staying && item.revision === 0)) return;
    viewer.show(series, { slice: item.slice, ...(staying && { window: staying.window }) });
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: only another label turns the view, not a change to this one.
  useLayoutEffect(() => turnTo(), [item.id, series]);

  const editable = (shown: Shown) => shown.view.series.id === item.series && item.finding !== NORMAL;
  function move(point: Point, shown: Shown) {
    if (editable(shown)) queue.change({ point: { ...point, slice: shown.view.slice } });
  }
  function overlay(shown: Shown) {
    const [point, color] = [pointOf(item), MARK_COLORS[item.status]];
    return (
      editable(shown) && (
        <>
          {gazeShown && replay && <Gaze shown={shown} replay={replay} />}
          {verdicts && <Verdicts shown={shown} verdicts={verdicts} />}
          {point && (
            <Marker
              key={`point ${item.id}`}
              shown={shown}
              at={point}
              color={color}
              label={findingName(item)}
              faint={shown.view.slice !== item.slice}
              onMove={pen.tool === "point" ? (to) => move(to, shown) : undefined}
            />
          )}
          {runs && <Drawing key={item.id} {...{ shown, pen, color, runs }} box={item.outline} onDrawn={queue.change} />}
        </>
      )
    );
  }

  if (error) return <ErrorState error={error} retry={refetch} />;
  const copied = runs && viewer.view && withNearestSliceCopied(runs, viewer.view.slice);
  return (
    <div className={classes.image}>
      <ViewerToolbar viewer={viewer} />
      <ViewportGrid
        viewer={viewer}
        overlay={overlay}
        onDrawn={sight.onDrawn}
        onImageClick={move}
        markedSlices={() => [...new Set([item.slice, ...(runs ?? []).map((run) => run[0])])]}
      />
      <PenBar
        {...{ pen, setPen, gazeShown }}
        toggleGaze={() => setGazeShown(!gazeShown)}
        copyMask={copied && (() => queue.change({ runs: copied }))}
        removeShape={item.outline ? () => queue.change({ runs: [] }) : undefined}
      />
    </div>
  );
}
