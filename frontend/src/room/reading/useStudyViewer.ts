import { useEffect, useEffectEvent, useMemo } from "react";
import { preloadFrame } from "../../viewer/frames";
import { type Series, useStudySeries } from "../../viewer/series";
import { loadRenderer } from "../../viewer/useDrawing";
import { useViewer } from "../../viewer/useViewer";
import { viewOf } from "../../viewer/view";

/** A study's series and a viewer that opens on `pick` of them. It fetches the first images before they are shown. */
export function useStudyViewer(study: string | undefined, pick: (series: Series[]) => Series[]) {
  const query = useStudySeries(study);
  const series = useMemo(() => query.data?.filter(({ held }) => !held), [query.data]);
  const viewer = useViewer();
  const open = useEffectEvent(() => {
    const picked = series ? pick(series) : [];
    viewer.open(picked);
    for (const one of picked) preloadFrame(one, viewOf(one).slice);
    loadRenderer();
  });
  const loaded = series && study;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a refetch must not put the reader's view back.
  useEffect(() => open(), [loaded]);
  const isOpen = viewer.views[0]?.series.study === study;
  return { viewer, series: { ...query, data: series?.length === 0 || isOpen ? series : undefined } };
}

export type StudyViewer = ReturnType<typeof useStudyViewer>;
