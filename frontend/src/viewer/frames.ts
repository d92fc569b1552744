// Raw frames in memory: the one on show first, then its neighbours, until the series is whole or memory is spent.

import { useEffect, useMemo, useSyncExternalStore } from "react";
import { sliceCount } from "./geometry";
import { fetchFrames, frameBytes, type Pixels, type Series } from "./series";

const MEMORY_BYTES = 1024 * 2 ** 20;
const BATCH_BYTES = 4 * 2 ** 20;
const BATCH_FRAMES = 32;
const PARALLEL_BATCHES = 2;
const RETRY_MS = 2000;

/** Where in a series one viewport is. */
interface Cursor {
  store: FrameStore;
  slice: number;
  waiting: boolean;
  prefetch: boolean;
}

class FrameStore {
  readonly frames = new Map<number, Pixels>();
  readonly pending = new Set<number>();
  readonly listeners = new Set<() => void>();
  error?: Error;

  constructor(readonly series: Series) {}

  get bytes() {
    return this.frames.size * frameBytes(this.series);
  }

  lacks(slice: number) {
    return slice >= 0 && slice < sliceCount(this.series) && !this.frames.has(slice) && !this.pending.has(slice);
  }

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  async load(first: number, count: number) {
    const slices = Array.from({ length: count }, (_, index) => first + index);
    for (const slice of slices) this.pending.add(slice);
    try {
      for (const [index, pixels] of (await fetchFrames(this.series, first, count)).entries()) {
        this.frames.set(first + index, pixels);
      }
      this.report(undefined);
    } catch (error) {
      this.report(error as Error);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    for (const slice of slices) this.pending.delete(slice);
  }

  private report(error?: Error) {
    this.error = error;
    for (const listener of this.listeners) listener();
  }
}

/** Least recently used first. */
const stores = new Map<string, FrameStore>();
const cursors = new Set<Cursor>();
let batchesUnderWay = 0;

function storeOf(series: Series): FrameStore {
  const store = stores.get(series.id) ?? new FrameStore(series);
  stores.delete(series.id);
  stores.set(series.id, store);
  return store;
}

/** How many slices to either side of a cursor fit its share of the memory. */
function reach({ store }: Cursor): number {
  const fitting = MEMORY_BYTES / cursors.size / frameBytes(store.series);
  return fitting >= sliceCount(store.series) ? sliceCount(store.series) : Math.floor(fitting / 2);
}

/** The nearest run of missing slices. */
function nextBatch(cursor: Cursor) {
  const { store, slice } = cursor;
  const most = Math.min(BATCH_FRAMES, Math.ceil(BATCH_BYTES / frameBytes(store.series)));
  const farthest = reach(cursor);
  for (let distance = 1; distance <= farthest; distance++) {
    const step = [1, -1].find((sign) => store.lacks(slice + sign * distance));
    if (!step) continue;
    let count = 1;
    while (count < most && distance + count <= farthest && store.lacks(slice + step * (distance + count))) count++;
    return [{ store, distance, count, first: step > 0 ? slice + distance : slice - distance - count + 1 }];
  }
  return [];
}

function evict() {
  let excess = [...stores.values()].reduce((sum, store) => sum + store.bytes, -MEMORY_BYTES);
  for (const store of stores.values()) {
    const near = [...cursors].filter((cursor) => cursor.store === store);
    for (const slice of store.frames.keys()) {
      if (excess <= 0) return;
      if (near.some((cursor) => Math.abs(cursor.slice - slice) <= reach(cursor))) continue;
      store.frames.delete(slice);
      excess -= frameBytes(store.series);
    }
  }
}

function fetchWhatIsDue() {
  evict();
  // One request at a time for each viewport: slices that were scrolled past are left to the batches.
  for (const cursor of cursors) {
    if (cursor.waiting || !cursor.store.lacks(cursor.slice)) continue;
    cursor.waiting = true;
    cursor.store.load(cursor.slice, 1).then(() => {
      cursor.waiting = false;
      fetchWhatIsDue();
    });
  }
  while (batchesUnderWay < PARALLEL_BATCHES) {
    const ready = [...cursors].filter(({ store, slice, prefetch }) => prefetch && store.frames.has(slice));
    const [batch] = ready.flatMap(nextBatch).sort((a, b) => a.distance - b.distance);
    if (!batch) return;
    batchesUnderWay++;
    batch.store.load(batch.first, batch.count).then(() => {
      batchesUnderWay--;
      fetchWhatIsDue();
    });
  }
}

/** Fetches one frame ahead of time, such as that of the next label to review. */
export function preloadFrame(series: Series, slice: number) {
  const store = storeOf(series);
  if (store.lacks(slice)) store.load(slice, 1).then(fetchWhatIsDue);
}

/** The pixels of a slice once they are here. With `prefetch`, the rest of the series follows. */
export function useFrame(series: Series, slice: number, prefetch: boolean) {
  const store = useMemo(() => storeOf(series), [series]);
  const cursor = useMemo<Cursor>(() => ({ store, slice: 0, waiting: false, prefetch: false }), [store]);
  useEffect(() => {
    cursor.slice = slice;
    cursor.prefetch = prefetch;
    cursors.add(cursor);
    fetchWhatIsDue();
    return () => void cursors.delete(cursor);
  }, [cursor, slice, prefetch]);
  const pixels = useSyncExternalStore(store.subscribe, () => store.frames.get(slice));
  const error = useSyncExternalStore(store.subscribe, () => store.error);
  return { pixels, error: pixels ? undefined : error };
}

/** The fraction of a series that is in memory. */
export function useLoadedShare(series: Series): number {
  const store = useMemo(() => storeOf(series), [series]);
  return useSyncExternalStore(store.subscribe, () => store.frames.size) / sliceCount(series);
}
