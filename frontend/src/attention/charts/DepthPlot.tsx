import { formatClock } from "../../shell/format";
import type { Search } from "../queries";
import { colorOf, Legend, Plot, roundTicks, type Scale } from "./Plot";

interface Props {
  search: Search;
  height?: number;
  color?: string;
  onPick?: (time: number) => void;
}

function staircase(stays: Search["depth"], x: Scale, y: Scale): string {
  return stays
    .map(({ start, end, slice }, index) => {
      const joined = start - (stays[index - 1]?.end ?? -Infinity) < 0.5;
      return `${joined ? "L" : "M"}${x(start).toFixed(1)} ${y(slice + 1).toFixed(1)}H${x(end).toFixed(1)}`;
    })
    .join("");
}

/** Slice against time, with the first slice at the top and a line for each series. */
export function DepthPlot({ search: { depth, series }, height, color, onPick }: Props) {
  const [from, to] = [depth[0]?.start ?? 0, depth.at(-1)?.end ?? 1];
  const deepest = depth.reduce((most, { slice }) => Math.max(most, slice + 1), 1);
  const lines = series.map((one, index) => ({ ...one, color: (series.length === 1 && color) || colorOf(index) }));
  return (
    <>
      <Plot
        name="Slice against time"
        height={height}
        x={{ from, to, ticks: roundTicks(from, to, 1), format: formatClock, label: "Time" }}
        y={{ from: deepest + 0.5, to: 0.5, ticks: roundTicks(1, deepest, 1), label: "Slice" }}
        onPick={onPick}
      >
        {(x, y) =>
          lines.map((line) => {
            const stays = depth.filter((stay) => stay.series === line.series);
            return (
              <path key={line.series} d={staircase(stays, x, y)} fill="none" stroke={line.color} strokeWidth={1.75} />
            );
          })
        }
      </Plot>
      {lines.length > 1 && <Legend entries={lines} />}
    </>
  );
}
