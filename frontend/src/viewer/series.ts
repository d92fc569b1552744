// A series as the API gives it, and its pixels.

import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, data, type Schemas, send } from "../api/client";
import { allPages } from "../api/queries";
import { useProject } from "../shell/session";

export type Series = Schemas["Series"];
export type SeriesSummary = Schemas["SeriesSummary"];
export type Pixels = Uint8Array | Int16Array | Uint16Array | Float32Array;

const ARRAYS = { uint8: Uint8Array, int16: Int16Array, uint16: Uint16Array, float32: Float32Array };

export function seriesQuery(project_id: string, id: string) {
  return queryOptions({
    queryKey: [project_id, "series", id],
    queryFn: () =>
      data(api.GET("/api/v1/projects/{project_id}/series/{id}/", { params: { path: { project_id, id } } })),
    staleTime: Infinity,
  });
}

export function useSeries(id: string | null | undefined) {
  return useQuery({ ...seriesQuery(useProject().id, id ?? ""), enabled: Boolean(id) });
}

/** A study's series, by number and phase. */
export function useStudySeries(study: string | null | undefined) {
  const { id, path } = useProject();
  return useQuery({
    queryKey: [id, "series", { study }],
    queryFn: async () => {
      const params = { path, query: { study: study as string, limit: 1000 } };
      const series = await allPages(api.GET("/api/v1/projects/{project_id}/series/", { params }));
      return series.sort((a, b) => (a.number ?? 0) - (b.number ?? 0) || a.phase - b.phase);
    },
    enabled: Boolean(study),
  });
}

export function frameBytes({ shape, channels, dtype }: Series): number {
  return shape[1] * shape[2] * channels * ARRAYS[dtype].BYTES_PER_ELEMENT;
}

/** Rescaled values, so CT is in Hounsfield units. Each frame has its own buffer and can be freed alone. */
export async function fetchFrames(series: Series, start: number, count: number): Promise<Pixels[]> {
  const buffer = await (await send(`${series.frames}?start=${start}&count=${count}`)).arrayBuffer();
  const bytes = frameBytes(series);
  if (buffer.byteLength !== count * bytes) throw new Error("The server sent only part of it.");
  return Array.from(
    { length: count },
    (_, index) => new ARRAYS[series.dtype](buffer.slice(index * bytes, (index + 1) * bytes)),
  );
}

export function seriesName({ description, number }: SeriesSummary): string {
  return description || (number === null ? "Image" : `Series ${number}`);
}

/** What tells a series from its neighbours: "MR · #10 · b 800". */
export function seriesDetails({ modality, number, phase, b_value }: SeriesSummary): string {
  const variant = b_value !== null ? `b ${b_value}` : phase > 0 && `phase ${phase + 1}`;
  return [modality !== "OT" && modality, number !== null && `#${number}`, variant].filter(Boolean).join(" · ");
}
