import type { Uplink } from "./uplink";

export interface StreamHeader {
  reading: string;
  kind: "views" | "pointer" | "audio";
  screen: number;
  calibration?: string;
}

const encoder = new TextEncoder();

export function randomName(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join("");
}

/** Numbered chunks of one kind, in the wire format of docs/capture.md. */
export class Stream {
  readonly name = randomName();
  private next = 0;

  constructor(
    private readonly uplink: Uplink,
    private readonly header: StreamHeader,
  ) {}

  /** Resolves once the chunk is in the outbox. */
  write(payload: string | Int16Array | Float64Array, time?: number): Promise<void> {
    const number = this.next++;
    const line = encoder.encode(`${JSON.stringify({ ...this.header, stream: this.name, number, time })}\n`);
    const bytes = typeof payload === "string" ? encoder.encode(payload) : new Uint8Array(payload.buffer);
    const frame = new Uint8Array(line.length + bytes.length);
    frame.set(line);
    frame.set(bytes, line.length);
    return this.uplink.post(this.name, number, frame.buffer);
  }
}
