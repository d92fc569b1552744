// Imported masks and boxes, outlined over the images.

import { useQueries, useQuery } from "@tanstack/react-query";
import { api, type Schemas, send } from "../api/client";
import { allPages } from "../api/queries";
import { useProject } from "../shell/session";
import { MARK_COLORS } from "../shell/theme";
import { ImageLayer } from "../viewer/overlay";
import type { PixelGrid } from "../viewer/placement";
import type { Shown } from "../viewer/useDrawing";

export type Reference = Schemas["Reference"] & { color: string };

export const REFERENCES = "/api/v1/projects/{project_id}/references/";

const SLICES_AT_ONCE = 8;
const COLORS = [MARK_COLORS.reference, "#74c0fc", "#f783ac", "#c0eb75", "#ffa94d"];

export function useReferences(study: string): Reference[] {
  const { id, path, role } = useProject();
  const query = useQuery({
    queryKey: [id, "references", { study }],
    queryFn: () => allPages(api.GET(REFERENCES, { params: { path, query: { study } } })),
    // Readers stay blind to them.
    enabled: role !== "reader",
  });
  const ordered = (query.data ?? []).toSorted((a, b) => (a.value ?? 0) - (b.value ?? 0));
  return ordered.map((reference, index) => ({ ...reference, color: COLORS[index % COLORS.length] }));
}

export function slicesOf({ slice_min, slice_max }: Reference): number[] {
  return Array.from({ length: slice_max - slice_min + 1 }, (_, index) => slice_min + index);
}

/** An SVG path along the pixel edges between a mask and its background. */
function outline(mask: Uint8Array, { columns, rows }: PixelGrid, box: Reference): string {
  const inside = (x: number, y: number) => x >= 0 && x < columns && y >= 0 && y < rows && mask[y * columns + x] > 0;
  let path = "";
  for (let y = box.y_min; y <= box.y_max + 1; y++) {
    for (let x = box.x_min; x <= box.x_max + 1; x++) {
      if (inside(x, y) !== inside(x, y - 1)) path += `M${x - 0.5} ${y - 0.5}h1`;
      if (inside(x, y) !== inside(x - 1, y)) path += `M${x - 0.5} ${y - 0.5}v1`;
    }
  }
  return path;
}

async function fetchOutlines(reference: Reference, { columns, rows }: PixelGrid, start: number): Promise<string[]> {
  const buffer = await (await send(`${reference.mask}?start=${start}&count=${SLICES_AT_ONCE}`)).arrayBuffer();
  const size = columns * rows;
  return Array.from({ length: buffer.byteLength / size }, (_, index) =>
    outline(new Uint8Array(buffer, index * size, size), { columns, rows }, reference),
  );
}

function MaskOutline({ reference, shown }: { reference: Reference; shown: Shown }) {
  const { slice } = shown.view;
  const first = slice - (slice % SLICES_AT_ONCE);
  // The runs of slices to either side are fetched too, so that outlines keep up with scrolling.
  const [current] = useQueries({
    queries: [first, first - SLICES_AT_ONCE, first + SLICES_AT_ONCE].map((start) => ({
      queryKey: ["outlines", reference.id, start],
      queryFn: () => fetchOutlines(reference, shown, start),
      enabled: start <= reference.slice_max && start + SLICES_AT_ONCE > reference.slice_min,
      staleTime: Infinity,
    })),
  });
  const path = current.data?.[slice - first];
  return path ? <path d={path} stroke={reference.color} strokeLinecap="square" data-testid="mask" /> : null;
}

function Box({ reference, slice }: { reference: Reference; slice: number }) {
  const { x_min, y_min, x_max, y_max, slice_min, slice_max } = reference;
  if (slice < slice_min || slice > slice_max) return null;
  return (
    <rect
      x={x_min - 0.5}
      y={y_min - 0.5}
      width={x_max - x_min + 1}
      height={y_max - y_min + 1}
      stroke={reference.color}
      data-testid="box"
    />
  );
}

export function ReferenceOverlay({ shown, references }: { shown: Shown; references: Reference[] }) {
  return (
    <ImageLayer shown={shown}>
      <g fill="none" strokeWidth={1.5}>
        {references.map((reference) =>
          reference.has_mask ? (
            <MaskOutline key={reference.id} reference={reference} shown={shown} />
          ) : (
            <Box key={reference.id} reference={reference} slice={shown.view.slice} />
          ),
        )}
      </g>
    </ImageLayer>
  );
}
