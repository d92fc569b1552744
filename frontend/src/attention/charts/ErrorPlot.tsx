import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { useProject } from "../../shell/session";
import { formatMeasure } from "../wording";
import { colorOf, Plot } from "./Plot";

const GOLDEN_RATIO = 0.618034;

/** Each reader's Laplacian error: a dot for each scan, and a bar at the median. */
export function ErrorPlot({ readers }: { readers: Schemas["ComparedReader"][] }) {
  const { href } = useProject();
  const highest = readers
    .flatMap(({ scans }) => scans)
    .reduce((most, scan) => Math.max(most, scan.comparison_error ?? 0), 0);
  const letters = Math.max(4, Math.floor(120 / readers.length));
  function nameAt(index: number): string {
    const name = readers[index]?.reader_name ?? "";
    return name.length > letters ? `${name.slice(0, letters - 1)}…` : name;
  }
  return (
    <Plot
      name="Each reader's error at edge ratio 0.9"
      height={240}
      x={{ from: -0.5, to: readers.length - 0.5, ticks: readers.map((_, index) => index), format: nameAt }}
      y={{ from: 0, to: highest * 1.1 || 1 }}
    >
      {(x, y) =>
        readers.map(({ scans, comparison_error: median }, index) => {
          const half = Math.min(44, (x(1) - x(0)) * 0.3);
          return (
            <g key={scans[0]?.id} transform={`translate(${x(index)} 0)`} color={colorOf(index)}>
              {scans.map(
                (scan, order) =>
                  scan.comparison_error !== null && (
                    <Link
                      key={scan.id}
                      to={href(`readings/${scan.reading}/attention?study=${scan.study}`)}
                      tabIndex={-1}
                      style={{ color: "inherit" }}
                    >
                      <circle
                        cx={(((order * GOLDEN_RATIO + 0.5) % 1) - 0.5) * half * 1.4}
                        cy={y(scan.comparison_error)}
                        r={scans.length > 30 ? 2.5 : 4.5}
                        fill="currentColor"
                        opacity={0.7}
                      >
                        <title>{`${scan.study_name}: ${formatMeasure(scan.comparison_error)}`}</title>
                      </circle>
                    </Link>
                  ),
              )}
              {median !== null && (
                <line x1={-half} x2={half} y1={y(median)} y2={y(median)} stroke="#dde3ea" strokeWidth={1.5} />
              )}
            </g>
          );
        })
      }
    </Plot>
  );
}
