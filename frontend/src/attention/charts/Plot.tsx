import { Group, Text } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import type { MouseEvent, ReactNode } from "react";
import classes from "../attention.module.css";

const COLORS = ["#5ccfdc", "#ffc15e", "#c79bff", "#5fd99b", "#ff8a80", "#82aaff", "#f7a8d8", "#c3e88d"];
const MARGIN = { top: 10, right: 14, bottom: 38, left: 52 };

export function colorOf(index: number): string {
  return COLORS[index % COLORS.length] as string;
}

export interface Axis {
  from: number;
  to: number;
  label?: string;
  ticks?: number[];
  format?: (value: number) => string;
}

export type Scale = (value: number) => number;

/** About five round values between two ends, at least `least` apart. */
export function roundTicks(from: number, to: number, least = 0): number[] {
  const rough = Math.max(Math.abs(to - from) / 5, least, 1e-9);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough * 0.999) ?? 10);
  const [first, last] = [Math.ceil(Math.min(from, to) / step), Math.floor(Math.max(from, to) / step + 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, index) => Number(((first + index) * step).toPrecision(10)));
}

interface PlotProps {
  name: string;
  x: Axis;
  y: Axis;
  height?: number;
  /** Gets the value on the horizontal axis. */
  onPick?: (x: number) => void;
  children: (x: Scale, y: Scale) => ReactNode;
}

/** Axes and a grid that fill the width; the marks are its children. */
export function Plot({ name, x, y, height = 200, onPick, children }: PlotProps) {
  const { ref, width } = useElementSize();
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
  const toX: Scale = (value) => left + ((value - x.from) / (x.to - x.from || 1)) * (right - left);
  const toY: Scale = (value) => bottom - ((value - y.from) / (y.to - y.from || 1)) * (bottom - top);

  function pick(event: MouseEvent) {
    const fraction = (event.clientX - event.currentTarget.getBoundingClientRect().left - left) / (right - left);
    onPick?.(x.from + Math.min(1, Math.max(0, fraction)) * (x.to - x.from));
  }

  return (
    <div ref={ref} style={{ height }} className={classes.plot} data-pickable={onPick && true}>
      {width > 0 && (
        <svg width={width} height={height} role="img" aria-label={name} onPointerUp={pick}>
          {(y.ticks ?? roundTicks(y.from, y.to)).map((tick) => (
            <g key={tick} transform={`translate(0 ${toY(tick)})`}>
              <line className={classes.grid} x1={left} x2={right} />
              <text x={left - 8} dy="0.32em" textAnchor="end">
                {y.format?.(tick) ?? tick}
              </text>
            </g>
          ))}
          {(x.ticks ?? roundTicks(x.from, x.to)).map((tick) => (
            <text key={tick} x={toX(tick)} y={bottom + 17} textAnchor="middle">
              {x.format?.(tick) ?? tick}
            </text>
          ))}
          <text x={(left + right) / 2} y={height - 3} textAnchor="middle">
            {x.label}
          </text>
          <text transform={`translate(10 ${(top + bottom) / 2}) rotate(-90)`} textAnchor="middle">
            {y.label}
          </text>
          {children(toX, toY)}
        </svg>
      )}
    </div>
  );
}

export function Legend({ entries }: { entries: { name: string; color: string }[] }) {
  return (
    <Group gap="md" justify="center" mt="xs">
      {entries.map(({ name, color }) => (
        <Text key={name + color} size="xs" c="dimmed">
          <i className={classes.swatch} style={{ background: color }} /> {name}
        </Text>
      ))}
    </Group>
  );
}
