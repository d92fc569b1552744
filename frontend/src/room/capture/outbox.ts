// Chunks wait here, in IndexedDB, until the server has committed them. All windows of a browser share it.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

/** Sorted by owner and then age. */
export type ChunkKey = [owner: string, created: number, stream: string, number: number];

interface Schema extends DBSchema {
  chunks: { key: ChunkKey; value: ArrayBuffer };
}

const VERSION = 1;

/** One person's chunks for one project. It cannot see anyone else's. */
export class Outbox {
  private database?: IDBPDatabase<Schema>;
  private readonly range: IDBKeyRange;
  /** What the browser would not store, as on a full disk. It is lost with the page. */
  private readonly unstored = new Map<string, { key: ChunkKey; frame: ArrayBuffer }>();

  constructor(private readonly owner: string) {
    this.range = IDBKeyRange.bound([owner], [owner, Infinity]);
  }

  get isFailing(): boolean {
    return this.unstored.size > 0;
  }

  async add(stream: string, number: number, frame: ArrayBuffer) {
    const key: ChunkKey = [this.owner, Date.now(), stream, number];
    try {
      // No waiting if it can be helped: a page that is closing runs no further tasks.
      const transaction = (this.database ?? (await this.open())).transaction("chunks", "readwrite");
      const stored = Promise.all([transaction.store.put(frame, key), transaction.done]);
      transaction.commit();
      await stored;
    } catch {
      this.unstored.set(key.join(), { key, frame });
    }
  }

  async oldest(count: number): Promise<ChunkKey[]> {
    const stored = (await this.attempt((database) => database.getAllKeys("chunks", this.range, count))) ?? [];
    return [...stored, ...Array.from(this.unstored.values(), ({ key }) => key)].slice(0, count);
  }

  /** Undefined if another window has had it acknowledged meanwhile. */
  async frame(key: ChunkKey): Promise<ArrayBuffer | undefined> {
    return this.unstored.get(key.join())?.frame ?? this.attempt((database) => database.get("chunks", key));
  }

  async remove(key: ChunkKey) {
    if (!this.unstored.delete(key.join())) await this.attempt((database) => database.delete("chunks", key));
  }

  private async open() {
    this.database ??= await openDB<Schema>("gazemark-outbox", VERSION, {
      upgrade: (database) => void database.createObjectStore("chunks"),
      terminated: () => {
        this.database = undefined;
      },
    });
    return this.database;
  }

  /** Storage that fails must not hold up the chunks in memory. */
  private attempt<T>(work: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T | undefined> {
    return this.open()
      .then(work)
      .catch(() => undefined);
  }
}
