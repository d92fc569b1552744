import { useEffect, useEffectEvent } from "react";
import { queryClient } from "../api/queries";
import { useProject } from "../shell/session";
import { ErrorState } from "../shell/states";
import { MARK_COLORS } from "../shell/theme";
import { preloadFrame } from "../viewer/frames";
import { Marker } from "../viewer/overlay";
import type { Point } from "../viewer/placement";
import { seriesQuery, useSeries } from "../viewer/series";
import type { Shown } from "../viewer/useDrawing";
import { useViewer } from "../viewer/useViewer";
import { ViewerToolbar } from "../viewer/ViewerToolbar";
import { ViewportGrid } from "../viewer/ViewportGrid";
import { type Annotation, findingName, pointOf } from "./annotations";
import classes from "./review.module.css";
import type { Queue } from "./useQueue";

function usePreload(annotation: Annotation | undefined) {
  const { id } = useProject();
  useEffect(() => {
    if (!annotation) return;
    const query = seriesQuery(id, annotation.series);
    queryClient.prefetchQuery(query).then(() => {
      const series = queryClient.getQueryData(query.queryKey);
      if (series) preloadFrame(series, annotation.slice);
    });
  }, [id, annotation]);
}

/** The label in its place on the image, where it can be moved. */
export function LabelImage({ annotation, queue }: { annotation: Annotation; queue: Queue }) {
  const viewer = useViewer();
  const { data: series, error, refetch } = useSeries(annotation.series);
  usePreload(queue.upcoming);

  const turnTo = useEffectEvent(() => {
    const window = viewer.view?.series.id === series?.id && viewer.view ? { window: viewer.view.window } : {};
    if (series) viewer.show(series, { slice: annotation.slice, ...window });
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: only another label turns the view, not a change to this one.
  useEffect(() => turnTo(), [annotation.id, series]);

  const isOwn = (shown: Shown) => shown.view.series.id === annotation.series;
  function move(point: Point, shown: Shown) {
    if (isOwn(shown) && annotation.finding !== "normal") queue.change({ point: { ...point, slice: shown.view.slice } });
  }
  function overlay(shown: Shown) {
    const point = pointOf(annotation);
    if (!point || !isOwn(shown)) return null;
    return (
      <Marker
        shown={shown}
        at={point}
        color={MARK_COLORS[annotation.status]}
        label={findingName(annotation)}
        faint={shown.view.slice !== annotation.slice}
        onMove={(to) => move(to, shown)}
      />
    );
  }

  if (error) return <ErrorState error={error} retry={refetch} />;
  return (
    <div className={classes.image}>
      <ViewerToolbar viewer={viewer} />
      <ViewportGrid viewer={viewer} overlay={overlay} onImageClick={move} markedSlices={() => [annotation.slice]} />
    </div>
  );
}
