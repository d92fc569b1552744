import { memo, type PointerEvent, type ReactNode } from "react";
import { formatClock } from "../../shell/format";
import { MARK_COLORS } from "../../shell/theme";
import type { Sentence } from "../../speech/transcript";
import { type Finding, type Reading, STRETCH_SECONDS, type Stretch } from "./queries";
import classes from "./replay.module.css";
import { BREAK_SECONDS } from "./Stage";

/** The lanes show this much at a time: enough room to read the words. It divides a stretch evenly. */
const PAGE_SECONDS = STRETCH_SECONDS / 5;

interface Span {
  start: number;
  end: number;
}

interface Content {
  stretch?: Stretch;
  sentences: Sentence[];
  findings: Finding[];
}

function percent(time: number, { start, end }: Span): string {
  return `${(100 * (time - start)) / (end - start || 1)}%`;
}

function Lane({ page, spans, kind }: { page: Span; spans: (Span & { text?: string })[]; kind: string }) {
  return (
    <div className={classes.lane} data-kind={kind}>
      {spans
        .filter(({ start, end }) => end > page.start && start < page.end)
        .map(({ start, end, text }, index) => (
          <span
            // biome-ignore lint/suspicious/noArrayIndexKey: spans hold no state, and two may start together
            key={index}
            style={{ left: percent(Math.max(start, page.start), page), right: `calc(100% - ${percent(end, page)})` }}
          >
            {text}
          </span>
        ))}
    </div>
  );
}

function gazeSpans(times: number[]): Span[] {
  const spans: Span[] = [];
  for (const time of times) {
    const last = spans.at(-1);
    if (last && time - last.end <= BREAK_SECONDS) last.end = time;
    else spans.push({ start: time, end: time });
  }
  return spans;
}

/** The slices of the viewport that was looked at, which is the first where none was. */
function imageSpans({ views, gaze }: Stretch) {
  const looked = new Set(gaze.view);
  let free = -Infinity;
  return views.flatMap((view, index) => {
    const rival =
      !looked.has(index) &&
      views.slice(index, index + 4).some((other, step) => other.start === view.start && looked.has(index + step));
    if (rival || view.end <= free) return [];
    const start = Math.max(view.start, free);
    free = view.end;
    return [{ start, end: view.end, text: String(view.slice + 1) }];
  });
}

const Lanes = memo(function Lanes({ start, stretch, sentences, findings }: Content & { start: number }) {
  const page = { start, end: start + PAGE_SECONDS };
  return (
    <>
      <Lane page={page} kind="images" spans={stretch ? imageSpans(stretch) : []} />
      <Lane page={page} kind="gaze" spans={gazeSpans(stretch?.gaze.time ?? [])} />
      <Lane page={page} kind="words" spans={sentences.flatMap(({ words }) => words)} />
      <div className={classes.lane} data-kind="findings">
        {findings
          .filter(({ time }) => time >= page.start && time < page.end)
          .map(({ id, time, finding, status }) => (
            <span key={id} style={{ left: percent(time, page), color: MARK_COLORS[status] }}>
              {finding}
            </span>
          ))}
      </div>
    </>
  );
});

const FindingTicks = memo(function FindingTicks({ findings, start, end }: Span & { findings: Finding[] }) {
  return findings.map(({ id, time, status }) => (
    <i key={id} style={{ left: percent(time, { start, end }), background: MARK_COLORS[status] }} />
  ));
});

interface ScrubberProps {
  span: Span;
  time: number;
  seek: (time: number) => void;
  className?: string;
  children: ReactNode;
}

function Scrubber({ span, time, seek, className, children }: ScrubberProps) {
  function follow(event: PointerEvent<HTMLElement>) {
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    // Short of the very end, which would turn the page under the pointer.
    seek(span.start + Math.min(0.9999, Math.max(0, (event.clientX - left) / width)) * (span.end - span.start));
  }
  return (
    <div className={`${classes.scrubber} ${className}`} onPointerDown={follow} onPointerMove={follow}>
      {children}
      <b style={{ left: percent(time, span) }} />
    </div>
  );
}

/** The whole reading above, and the seconds around the playhead in lanes below. Both scrub. */
export function Timeline({
  reading,
  time,
  seek,
  ...content
}: Content & Pick<ScrubberProps, "time" | "seek"> & { reading: Reading }) {
  const whole = { start: reading.start, end: reading.start + reading.duration };
  const start = whole.start + Math.floor((time - whole.start) / PAGE_SECONDS) * PAGE_SECONDS;
  return (
    <div className={classes.timeline}>
      <span>Reading</span>
      <div
        role="progressbar"
        aria-label="Timeline"
        aria-valuemin={whole.start}
        aria-valuemax={whole.end}
        aria-valuenow={time}
        aria-valuetext={formatClock(time)}
      >
        <Scrubber span={whole} time={time} seek={seek} className={classes.overview}>
          <u style={{ left: percent(start, whole), right: `calc(100% - ${percent(start + PAGE_SECONDS, whole)})` }} />
          <FindingTicks findings={content.findings} {...whole} />
        </Scrubber>
      </div>
      <div className={classes.laneNames}>
        {["Slice", "Gaze", "Words", "Findings"].map((name) => (
          <span key={name}>{name}</span>
        ))}
      </div>
      <Scrubber span={{ start, end: start + PAGE_SECONDS }} time={time} seek={seek} className={classes.lanes}>
        <Lanes start={start} {...content} />
      </Scrubber>
    </div>
  );
}
