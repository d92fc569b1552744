// Chunks wait here, in IndexedDB, until the server has committed them. All windows of a browser share it.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

/** Sorted by owner and then age. */
export type ChunkKey = [owner: string, created: number, stream: string, number: number];

interface Schema extends DBSchema {
  chunks: { key: ChunkKey; value: ArrayBuffer };
}

interface Chunk {
  key: ChunkKey;
  frame: ArrayBuffer;
}

const VERSION = 1;
const STASH = `gazemark:outbox:${VERSION}:`;

/** A closing page's IndexedDB writes may be dropped. localStorage is small, but takes them at once. */
function stash({ key, frame }: Chunk) {
  const bytes = Array.from(new Uint8Array(frame), (byte) => String.fromCharCode(byte)).join("");
  localStorage.setItem(STASH + JSON.stringify(key), bytes);
}

function stashed(owner: string): Chunk[] {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(`${STASH}[${JSON.stringify(owner)},`));
  return names.map((name) => ({
    key: JSON.parse(name.slice(STASH.length)),
    frame: Uint8Array.from(localStorage.getItem(name) ?? "", (byte) => byte.charCodeAt(0)).buffer,
  }));
}

/** One person's chunks for one project. It cannot see anyone else's. */
export class Outbox {
  private database?: IDBPDatabase<Schema>;
  private readonly range: IDBKeyRange;
  /** Chunks on their way into the database, and those that it `refused`, as on a full disk. */
  private readonly unstored = new Map<string, Chunk & { refused?: boolean }>();
  private closing = false;

  constructor(private readonly owner: string) {
    this.range = IDBKeyRange.bound([owner], [owner, Infinity]);
    addEventListener("pagehide", () => {
      this.closing = true;
      this.unstored.forEach(stash);
    });
    addEventListener("pageshow", () => {
      this.closing = false;
    });
  }

  get isFailing(): boolean {
    return this.refused.length > 0;
  }

  async add(stream: string, number: number, frame: ArrayBuffer) {
    const chunk: Chunk = { key: [this.owner, Date.now(), stream, number], frame };
    if (this.closing) stash(chunk);
    else await this.store(chunk);
  }

  async oldest(count: number): Promise<ChunkKey[]> {
    for (const chunk of this.closing ? [] : stashed(this.owner)) {
      await this.store(chunk);
      localStorage.removeItem(STASH + JSON.stringify(chunk.key));
    }
    const stored = (await this.attempt((database) => database.getAllKeys("chunks", this.range, count))) ?? [];
    return [...stored, ...this.refused.map(({ key }) => key)].slice(0, count);
  }

  /** Undefined if another window has had it acknowledged meanwhile. */
  async frame(key: ChunkKey): Promise<ArrayBuffer | undefined> {
    return this.unstored.get(key.join())?.frame ?? this.attempt((database) => database.get("chunks", key));
  }

  async remove(key: ChunkKey) {
    this.unstored.delete(key.join());
    await this.attempt((database) => database.delete("chunks", key));
  }

  private get refused(): Chunk[] {
    return [...this.unstored.values()].filter(({ refused }) => refused);
  }

  private async store({ key, frame }: Chunk) {
    this.unstored.set(key.join(), { key, frame });
    const stored = await this.attempt((database) => database.put("chunks", frame, key));
    if (stored) this.unstored.delete(key.join());
    else this.unstored.set(key.join(), { key, frame, refused: true });
  }

  /** Undefined if storage fails, which must not hold up the chunks in memory. */
  private async attempt<T>(work: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T | undefined> {
    try {
      this.database ??= await openDB<Schema>("gazemark-outbox", VERSION, {
        upgrade: (database) => void database.createObjectStore("chunks"),
        terminated: () => {
          this.database = undefined;
        },
      });
      return await work(this.database);
    } catch {
      return undefined;
    }
  }
}
