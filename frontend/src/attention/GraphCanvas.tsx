import { Group, Slider, Text } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { formatCount } from "../shell/format";
import classes from "./attention.module.css";
import { drawGraph, keptEdges, type Stage, type Turn } from "./drawGraph";
import type { Scene } from "./queries";

const OBLIQUE: Turn = { yaw: -0.35, pitch: 0.85 };
const FLAT: Turn = { yaw: 0, pitch: 0 };
const RADIANS_PER_PIXEL = 0.008;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-15, 0],
  ArrowRight: [15, 0],
  ArrowUp: [0, -15],
  ArrowDown: [0, 15],
};
const TITLES = { dense: "Dense", clustered: "Clustered", sparse: "Sparse" };

/** The edge ratio and the viewpoint that several canvases share. */
export function useGraphControls(firstRatio: number) {
  const [ratio, setRatio] = useState(firstRatio);
  const [turn, setTurn] = useState<Turn>();
  return { ratio, setRatio, turn, setTurn };
}

export type GraphControls = ReturnType<typeof useGraphControls>;

export function RatioSlider({ controls: { ratio, setRatio } }: { controls: GraphControls }) {
  return (
    <Group gap="sm" wrap="nowrap">
      <Text size="sm" c="dimmed">
        Edge ratio
      </Text>
      <Slider
        w={200}
        size="sm"
        min={0.05}
        max={1}
        step={0.05}
        label={null}
        thumbLabel="Edge ratio"
        value={ratio}
        onChange={setRatio}
      />
      <Text size="sm" fw={600} w={32}>
        {ratio.toFixed(2)}
      </Text>
    </Group>
  );
}

function summary(scene: Scene, stage: Stage, ratio: number): string {
  if (stage === "dense") return formatCount(scene.samples, "sample");
  const edges = formatCount(scene.edges.length, "edge");
  if (stage === "sparse") return `${keptEdges(scene, ratio).toLocaleString("en")} of ${edges}`;
  return `${formatCount(scene.nodes.length, "node")}, ${edges}`;
}

export function GraphCanvas({ scene, stage, controls }: { scene: Scene; stage: Stage; controls: GraphControls }) {
  const { ref, width, height } = useElementSize();
  const canvas = useRef<HTMLCanvasElement>(null);
  const flat = scene.centroids.every((centroid) => centroid[2] === scene.centroids[0]?.[2]);
  const turn = controls.turn ?? (flat ? FLAT : OBLIQUE);
  const ratio = stage === "sparse" ? controls.ratio : 1;

  useEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen || !width) return;
    Object.assign(pen.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    pen.scale(devicePixelRatio, devicePixelRatio);
    drawGraph(pen, { width, height }, scene, stage, ratio, turn);
  }, [scene, stage, ratio, turn, width, height]);

  function drag(across: number, down: number) {
    controls.setTurn(({ yaw, pitch } = turn) => ({
      yaw: yaw - across * RADIANS_PER_PIXEL,
      pitch: pitch - down * RADIANS_PER_PIXEL,
    }));
  }

  function press(event: KeyboardEvent) {
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    drag(...step);
  }

  return (
    <figure ref={ref} className={classes.graph}>
      <canvas
        ref={canvas}
        tabIndex={0}
        aria-label={`${TITLES[stage]} graph. Drag it or use the arrow keys to turn it.`}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={(event) => event.buttons && drag(event.movementX, event.movementY)}
        onDoubleClick={() => controls.setTurn(undefined)}
        onKeyDown={press}
      />
      <figcaption>
        <b>{TITLES[stage]}</b> {summary(scene, stage, ratio)}
      </figcaption>
    </figure>
  );
}
