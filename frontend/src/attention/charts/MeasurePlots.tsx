import { Group, SimpleGrid, Text } from "@mantine/core";
import type { Measures } from "../queries";
import { formatMeasure } from "../wording";
import { Legend, Plot } from "./Plot";

export interface Curve {
  name: string;
  color: string;
  points: Measures[];
  /** A yardstick, which may run off the top of the plot. */
  dashed?: boolean;
}

const MEASURES = [
  ["diameter_ratio", "Diameter ratio"],
  ["betweenness_correlation", "Betweenness correlation"],
  ["laplacian_mse", "Laplacian error"],
] as const;

interface Props {
  curves: Curve[];
  /** The edge ratio to mark, with the first curve's values at it. */
  ratio?: number;
}

/** The paper's three measures against the edge ratio. */
export function MeasurePlots({ curves, ratio }: Props) {
  const marked = curves[0]?.points.find((point) => point.edge_ratio === ratio);
  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        {MEASURES.map(([measure, title]) => {
          const values = curves.flatMap(({ points, dashed }) =>
            (dashed ? [] : points).map((point) => point[measure] ?? 0),
          );
          const range = { from: Math.min(0, ...values), to: Math.max(1, ...values) };
          return (
            <div key={measure}>
              <Group justify="space-between" pl={52} pr={14} wrap="nowrap">
                <Text size="sm">{title}</Text>
                {marked && (
                  <Text size="sm" fw={600}>
                    {formatMeasure(marked[measure])}
                  </Text>
                )}
              </Group>
              <Plot name={title} x={{ from: 0, to: 1, label: "Edge ratio" }} y={range}>
                {(x, y) => (
                  <>
                    {ratio && <line x1={x(ratio)} x2={x(ratio)} y1={y(range.from)} y2={y(range.to)} stroke="#6b7685" />}
                    {curves.map(({ name, color, points, dashed }) => (
                      <polyline
                        key={name + color}
                        points={points
                          .filter((point) => point[measure] !== null)
                          .map((point) => `${x(point.edge_ratio)},${y(point[measure] as number)}`)
                          .join(" ")}
                        fill="none"
                        stroke={color}
                        strokeWidth={dashed ? 1.25 : 2}
                        strokeDasharray={dashed ? "4 3" : undefined}
                        strokeLinejoin="round"
                      />
                    ))}
                  </>
                )}
              </Plot>
            </div>
          );
        })}
      </SimpleGrid>
      <Legend entries={curves} />
    </>
  );
}
