// An attention graph in 3D, on a 2D canvas.

import { MARK_COLORS } from "../shell/theme";
import type { Size } from "../viewer/placement";
import { colorOf } from "./charts/Plot";
import type { Scene } from "./queries";

export type Stage = "dense" | "clustered" | "sparse";

/** Radians. At zero the view is that of an axial slice: from the feet, with the patient's left on the right. */
export interface Turn {
  yaw: number;
  pitch: number;
}

type Projected = [x: number, y: number, depth: number];

/** As `kept_count` in gazemark/gaze/attention/sparsify.py. */
export function keptEdges(scene: Scene, ratio: number): number {
  return Math.min(scene.edges.length, Math.max(1, Math.floor(scene.edges.length * ratio + 0.5)));
}

function rotated([x = 0, y = 0, z = 0]: number[], { yaw, pitch }: Turn): Projected {
  const [across, back] = [x * Math.cos(yaw) - y * Math.sin(yaw), x * Math.sin(yaw) + y * Math.cos(yaw)];
  return [across, back * Math.cos(pitch) - z * Math.sin(pitch), back * Math.sin(pitch) + z * Math.cos(pitch)];
}

/** The eight corners of the box around the gaze. Bit `axis` of a corner's index says which end it has. */
function boxAround(points: number[][]): number[][] {
  const ends = [0, 1, 2].map((axis) => {
    const values = points.map((point) => point[axis] ?? 0);
    return [Math.min(...values), Math.max(...values)];
  });
  return Array.from({ length: 8 }, (_, corner) => ends.map((pair, axis) => pair[(corner >> axis) & 1] ?? 0));
}

function projector(box: number[][], turn: Turn, { width, height }: Size) {
  const [low, high] = [box[0], box[7]] as [number[], number[]];
  const middle = low.map((value, axis) => (value + (high[axis] ?? 0)) / 2);
  const turned = (point: number[]) =>
    rotated(
      point.map((value, axis) => value - (middle[axis] ?? 0)),
      turn,
    );
  const reach = (axis: 0 | 1) => Math.max(10, ...box.map((corner) => turned(corner)[axis]));
  const scale = Math.min((width / 2 - 22) / reach(0), (height / 2 - 32) / reach(1));
  return (point: number[]): Projected => {
    const [x, y, depth] = turned(point);
    return [width / 2 + x * scale, height / 2 + y * scale, depth];
  };
}

function strokeAll(pen: CanvasRenderingContext2D, places: Projected[], pairs: number[][], color: string) {
  pen.beginPath();
  for (const pair of pairs) {
    const [from, to] = pair.map((index) => places[index]) as [Projected, Projected];
    pen.moveTo(from[0], from[1]);
    pen.lineTo(to[0], to[1]);
  }
  pen.strokeStyle = color;
  pen.stroke();
}

function lineColor(count: number): string {
  return `rgb(185 194 205 / ${Math.min(0.6, Math.max(0.06, 7 / Math.sqrt(count)))})`;
}

function drawDense(pen: CanvasRenderingContext2D, scene: Scene, places: Projected[]) {
  const breaks = new Set(scene.point_breaks);
  const steps = places.slice(1).flatMap((_, index) => (breaks.has(index) ? [] : [[index, index + 1]]));
  strokeAll(pen, places, steps, lineColor(steps.length / 2));
  places.forEach(([x, y], index) => {
    pen.fillStyle = colorOf(scene.point_nodes[index] ?? 0);
    pen.fillRect(x - 1, y - 1, 2, 2);
  });
}

function drawNodes(pen: CanvasRenderingContext2D, { nodes }: Scene, places: Projected[]) {
  const top = nodes[0]?.attention ?? 1;
  const largest = Math.min(13, Math.max(3, 60 / Math.sqrt(nodes.length)));
  let rank = 0;
  const discs = nodes.map((node, index) => ({ node, place: places[index] as Projected, rank: node.roi ? ++rank : 0 }));
  discs.sort((a, b) => Number(a.node.roi) - Number(b.node.roi) || b.rank - a.rank || b.place[2] - a.place[2]);
  pen.strokeStyle = "#06080a";
  for (const {
    node,
    place: [x, y],
    rank,
  } of discs) {
    const radius = Math.max(node.roi ? 7 : 1.5, largest * Math.sqrt(node.attention / top));
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fillStyle = node.roi ? MARK_COLORS.proposed : MARK_COLORS.gaze;
    pen.fill();
    pen.stroke();
    pen.fillStyle = "#06080a";
    if (rank) pen.fillText(String(rank), x, y + 0.5);
  }
}

/** The patient's left, posterior and superior, as a small tripod in the corner. */
function drawCompass(pen: CanvasRenderingContext2D, turn: Turn, height: number) {
  pen.fillStyle = "#8e99a8";
  [..."LPS"].forEach((letter, axis) => {
    const [x, y] = rotated(
      [0, 1, 2].map((index) => Number(index === axis)),
      turn,
    );
    const along = (length: number): Projected => [32 + x * length, height - 32 + y * length, 0];
    strokeAll(pen, [along(0), along(15)], [[0, 1]], "#6b7685");
    pen.fillText(letter, along(23)[0], along(23)[1]);
  });
}

export function drawGraph(
  pen: CanvasRenderingContext2D,
  size: Size,
  scene: Scene,
  stage: Stage,
  ratio: number,
  turn: Turn,
) {
  if (!scene.points.length) return;
  const box = boxAround([...scene.points, ...scene.centroids]);
  const project = projector(box, turn, size);
  const sides = box.flatMap((_, corner) =>
    [1, 2, 4].filter((bit) => !(corner & bit)).map((bit) => [corner, corner | bit]),
  );
  Object.assign(pen, { font: "600 10px 'Inter Variable', sans-serif", textAlign: "center", textBaseline: "middle" });
  strokeAll(pen, box.map(project), sides, "#20272f");
  if (scene.nodes[0]?.lps_x !== null) drawCompass(pen, turn, size.height);
  if (stage === "dense") return drawDense(pen, scene, scene.points.map(project));
  const places = scene.centroids.map(project);
  const edges = stage === "sparse" ? scene.edges.slice(0, keptEdges(scene, ratio)) : scene.edges;
  strokeAll(pen, places, edges, lineColor(edges.length));
  drawNodes(pen, scene, places);
}
