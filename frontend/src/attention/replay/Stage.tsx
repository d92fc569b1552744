// The screens as the reader saw them at one moment.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { queryClient } from "../../api/queries";
import { useProject } from "../../shell/session";
import { ErrorState } from "../../shell/states";
import { MARK_COLORS } from "../../shell/theme";
import { preloadFrame } from "../../viewer/frames";
import { Marker, toViewport } from "../../viewer/overlay";
import type { Rect } from "../../viewer/placement";
import { type Series, seriesQuery } from "../../viewer/series";
import type { Shown } from "../../viewer/useDrawing";
import { Viewport } from "../../viewer/Viewport";
import { type View, viewOf } from "../../viewer/view";
import { countUntil, type Finding, type RecordedView, type Stretch, TRAIL_SECONDS } from "./queries";
import classes from "./replay.module.css";

/** Samples further apart than this had lost gaze between them. */
export const BREAK_SECONDS = 0.12;
const VIEWS_AHEAD = 6;

interface Moment {
  stretch: Stretch;
  time: number;
  findings: Finding[];
}

function rectOf([left = 0, top = 0, width = 1, height = 1]: number[]): Rect {
  return { left, top, width, height };
}

/** The viewport; for a recording that names none, the part of the image that was on the screen. */
function clipOf({ clip, rect, screen }: RecordedView, { screens }: Stretch): Rect {
  if (clip) return rectOf(clip);
  const image = rectOf(rect);
  const [left, top] = [Math.max(0, image.left), Math.max(0, image.top)];
  const right = Math.min(image.left + image.width, screens[screen]?.width_px ?? Infinity);
  const bottom = Math.min(image.top + image.height, screens[screen]?.height_px ?? Infinity);
  return { left, top, width: Math.max(1, right - left), height: Math.max(1, bottom - top) };
}

function recordedView(series: Series, recorded: RecordedView, clip: Rect): View {
  const [center, width] = recorded.window ?? [];
  return viewOf(series, {
    slice: recorded.slice,
    flipX: recorded.flip_x,
    flipY: recorded.flip_y,
    quarterTurns: recorded.quarter_turns,
    window: center !== undefined && width ? { center, width } : series.window,
    recorded: { rect: rectOf(recorded.rect), clip },
  });
}

function Trail({ shown, recorded, stretch: { gaze, views }, time }: Moment & { shown: Shown; recorded: RecordedView }) {
  const [first, stop] = [time - TRAIL_SECONDS, time].map((limit) => countUntil(gaze.time, limit, Number)) as [
    number,
    number,
  ];
  const samples = gaze.time.slice(first, stop).flatMap((at, offset) => {
    const index = first + offset;
    const view = views[gaze.view[index] as number];
    const here =
      view?.series === shown.view.series.id && view.screen === recorded.screen && `${view.clip}` === `${recorded.clip}`;
    return here ? [{ at, ...toViewport(shown, { x: gaze.x[index] as number, y: gaze.y[index] as number }) }] : [];
  });
  const last = samples.at(-1);
  return (
    <svg className={classes.trail} stroke={MARK_COLORS.gaze} aria-hidden>
      {samples.map((to, index) => {
        const from = samples[index - 1];
        if (!from || to.at - from.at > BREAK_SECONDS) return null;
        return (
          <line key={to.at} x1={from.x} y1={from.y} x2={to.x} y2={to.y} opacity={1 - (time - to.at) / TRAIL_SECONDS} />
        );
      })}
      {last && time - last.at <= BREAK_SECONDS && (
        <circle data-testid="gaze" cx={last.x} cy={last.y} r={11} fill={MARK_COLORS.gaze} />
      )}
    </svg>
  );
}

function Pane({ recorded, ...moment }: Moment & { recorded: RecordedView }) {
  const { stretch, findings, time } = moment;
  const series = useQuery({ ...seriesQuery(useProject().id, recorded.series), placeholderData: keepPreviousData });
  const view = useMemo(() => {
    if (!series.data) return undefined;
    const slice = Math.min(recorded.slice, (series.data.shape[0] as number) - 1);
    return recordedView(series.data, { ...recorded, slice }, clipOf(recorded, stretch));
  }, [series.data, recorded, stretch]);
  if (series.error) return <ErrorState error={series.error} />;
  if (!view) return null;
  return (
    <Viewport
      view={view}
      overlay={(shown) => (
        <>
          <Trail {...moment} shown={shown} recorded={recorded} />
          {findings.map(
            ({ id, series, x, y, slice, finding, status, time: named }) =>
              series === shown.view.series.id &&
              named <= time &&
              x !== null &&
              y !== null && (
                <Marker
                  key={id}
                  shown={shown}
                  at={{ x, y }}
                  label={finding}
                  color={MARK_COLORS[status]}
                  faint={slice !== shown.view.slice}
                />
              ),
          )}
        </>
      )}
    />
  );
}

function Monitor({ views, ...moment }: Moment & { views: RecordedView[] }) {
  const clips = views.map((view) => clipOf(view, moment.stretch));
  const [left, top] = [Math.min(...clips.map((clip) => clip.left)), Math.min(...clips.map((clip) => clip.top))];
  const width = Math.max(...clips.map((clip) => clip.left + clip.width)) - left;
  const height = Math.max(...clips.map((clip) => clip.top + clip.height)) - top;
  const percent = (part: number, whole: number) => `${(100 * part) / whole}%`;
  // By place and not by time, so that each viewport keeps its canvas from one view to the next.
  const panes = views.map((recorded, layer) => ({ recorded, layer, clip: clips[layer] as Rect }));
  panes.sort((a, b) => a.clip.top - b.clip.top || a.clip.left - b.clip.left);
  return (
    <div className={classes.monitor}>
      <div style={{ aspectRatio: width / height, width: `min(100cqw, ${(100 * width) / height}cqh)` }}>
        {panes.map(({ recorded, layer, clip }, place) => (
          <div
            // biome-ignore lint/suspicious/noArrayIndexKey: the place is a viewport's identity
            key={place}
            style={{
              zIndex: layer,
              left: percent(clip.left - left, width),
              top: percent(clip.top - top, height),
              width: percent(clip.width, width),
              height: percent(clip.height, height),
            }}
          >
            <Pane {...moment} recorded={recorded} />
          </div>
        ))}
      </div>
    </div>
  );
}

export function Stage(moment: Moment) {
  const { id } = useProject();
  const { views, screens } = moment.stretch;
  const showing = (time: number) => views.filter((view) => view.start <= time && time < view.end);
  const begun = countUntil(views, moment.time, (view) => view.start);
  const shown = showing(moment.time);
  // Between images the viewports stay under a cover, as setting them up again would flicker.
  const held = shown.length ? shown : showing(views[Math.max(0, begun - 1)]?.start ?? 0);

  useEffect(() => {
    for (const { series, slice } of views.slice(begun, begun + VIEWS_AHEAD)) {
      queryClient.ensureQueryData(seriesQuery(id, series)).then(
        (loaded) => preloadFrame(loaded, slice),
        () => {},
      );
    }
  }, [id, views, begun]);

  return (
    <div className={classes.stage}>
      {[...screens.keys()].map((screen) => {
        const own = held.filter((view) => view.screen === screen);
        return own.length > 0 && <Monitor key={screen} views={own} {...moment} />;
      })}
      {!shown.length && <div className={classes.cover}>No image was shown at this moment.</div>}
    </div>
  );
}
