import type { Series } from "./series";
import type { Window } from "./view";

export interface Preset extends Window {
  name: string;
}

const CT_PRESETS: Preset[] = [
  { name: "Soft tissue", center: 40, width: 400 },
  { name: "Lung", center: -600, width: 1500 },
  { name: "Bone", center: 400, width: 1800 },
  { name: "Brain", center: 40, width: 80 },
  { name: "Liver", center: 60, width: 160 },
];

/** Hounsfield units have fixed windows. Other values have no scale, so theirs derive from the series' own. */
export function presetsFor(series: Series): Preset[] {
  const { center, width } = series.window;
  const { minimum: low, maximum: high } = series;
  const relative = [
    { name: "More contrast", center, width: width * 0.6 },
    { name: "Brighter", center: center - width * 0.2, width: width * 0.6 },
    { name: "Darker", center: center + width * 0.25, width: width * 1.5 },
  ];
  return [
    { name: "Default", center, width },
    ...(series.unit === "HU" ? CT_PRESETS : relative),
    { name: "Full range", center: (low + high) / 2, width: high - low || 1 },
  ];
}
