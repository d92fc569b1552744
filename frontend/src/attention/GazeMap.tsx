// A heat map, scan path or coverage over the slices. Several maps may share one set of controls.

import { SegmentedControl, Select, Switch } from "@mantine/core";
import { useSessionStorage } from "@mantine/hooks";
import { useMemo, useState } from "react";
import { useProject } from "../shell/session";
import { useShortcuts } from "../shell/shortcuts";
import { Loaded } from "../shell/states";
import { ImageLayer, Marker } from "../viewer/overlay";
import { useSeries } from "../viewer/series";
import { Viewport } from "../viewer/Viewport";
import { atSlice, type View, type ViewChange, viewOf } from "../viewer/view";
import { type Attention, attentionUrl, type Search } from "./queries";

const LAYERS = [
  { value: "heat", label: "Heat map", about: "Dwell, from purple to yellow." },
  { value: "path", label: "Scan path", about: "Fixations, from blue (early) to yellow (late)." },
  { value: "coverage", label: "Coverage", about: "What came within 2.5° of the gaze." },
];

interface Place {
  series: string;
  slice?: number;
}

/** It opens on the first region of `search`. Zoom and window stay as long as the series does. */
export function useMapControls(search: Search, summedAtFirst = false) {
  const [layer, setLayer] = useSessionStorage({
    key: "gaze-map",
    defaultValue: "heat",
    getInitialValueInEffect: false,
  });
  const [summed, setSummed] = useState(summedAtFirst);
  const [place, setPlace] = useState<Place>(search.regions[0]);
  const [last, setLast] = useState<View>();
  const series = useSeries(place.series);
  const view = useMemo(() => {
    const base = series.data && (last?.series.id === series.data.id ? last : viewOf(series.data));
    return base && atSlice(base, place.slice ?? base.slice);
  }, [series.data, last, place.slice]);

  function change(apply: ViewChange) {
    if (!view) return;
    const next = apply(view);
    setLast(next);
    setPlace({ series: place.series, slice: next.slice });
  }

  const step = (slices: number) => () => change((view) => atSlice(view, view.slice + slices));
  useShortcuts("Maps", [
    ...LAYERS.map(({ value, label }, index) => ({ keys: String(index + 1), label, run: () => setLayer(value) })),
    { keys: "ArrowUp", label: "Previous slice", run: step(-1), repeats: true },
    { keys: "ArrowDown", label: "Next slice", run: step(1), repeats: true },
    { keys: "a", label: "Gaze of all slices", run: () => setSummed(!summed) },
  ]);

  const about = LAYERS.find(({ value }) => value === layer)?.about;
  const deep = (series.data?.shape[0] ?? 1) > 1;
  const state = { layer, setLayer, about, summed, setSummed, place, setPlace, deep, change };
  return { ...state, choices: search.series, view: { ...series, data: view } };
}

export type MapControls = ReturnType<typeof useMapControls>;

export function MapChoices({ controls }: { controls: MapControls }) {
  const { choices, place, setPlace, deep, summed, setSummed, layer, setLayer } = controls;
  return (
    <>
      {choices.length > 1 && (
        <Select
          size="xs"
          aria-label="Series"
          data={choices.map((one) => ({ value: one.series, label: one.name }))}
          value={place.series}
          onChange={(value) => value && setPlace({ series: value })}
        />
      )}
      {deep && <Switch size="xs" label="All slices" checked={summed} onChange={() => setSummed(!summed)} />}
      <SegmentedControl size="xs" data={LAYERS} value={layer} onChange={setLayer} />
    </>
  );
}

interface Props {
  row: Attention;
  search: Search;
  controls: MapControls;
  captions?: boolean;
}

export function GazeMap({ row, search, controls, captions }: Props) {
  const { id } = useProject();
  const { layer, summed } = controls;
  // Readers may have begun with different phases of a series, which is then known by different ids.
  function own(view: View) {
    const name = controls.choices.find((one) => one.series === view.series.id)?.name;
    return (
      search.series.find((one) => one.series === view.series.id) ?? search.series.find((one) => one.name === name)
    )?.series;
  }
  return (
    <Loaded query={controls.view}>
      {(view) => (
        <Viewport
          view={view}
          tool="pan"
          captions={captions}
          onChange={controls.change}
          markedSlices={search.regions.filter(({ series }) => series === own(view)).map(({ slice }) => slice)}
          overlay={(shown) => {
            const [series, slice] = [own(shown.view), summed ? undefined : shown.view.slice];
            if (!series) return null;
            const href = attentionUrl(id, `${row.id}/map`, { layer, series, slice, background: false });
            return (
              <>
                <ImageLayer shown={shown}>
                  {/* A new element each time, or the last slice's gaze would linger while this one's loads. */}
                  <image
                    key={href}
                    href={href}
                    x={-0.5}
                    y={-0.5}
                    width={shown.columns}
                    height={shown.rows}
                    preserveAspectRatio="none"
                  />
                </ImageLayer>
                {search.regions.map(
                  (region, rank) =>
                    layer !== "path" &&
                    region.series === series &&
                    region.slice === shown.view.slice && (
                      <Marker key={region.start} shown={shown} at={region} label={rank + 1} color="white" />
                    ),
                )}
              </>
            );
          }}
        />
      )}
    </Loaded>
  );
}
