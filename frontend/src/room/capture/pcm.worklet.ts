// Runs on the audio thread, so a stalled page loses no sound.

declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: typeof AudioWorkletProcessor): void;

/** 16 ms. Short blocks arrive soon after they were heard, which is what times them. */
const BLOCK_FRAMES = 256;

class PcmProcessor extends AudioWorkletProcessor {
  private block = new Int16Array(BLOCK_FRAMES);
  private filled = 0;

  process([[samples]]: Float32Array[][]): boolean {
    for (const sample of samples ?? []) {
      this.block[this.filled++] = Math.round(Math.max(-1, Math.min(1, sample)) * 32767);
      if (this.filled < BLOCK_FRAMES) continue;
      this.port.postMessage(this.block, [this.block.buffer]);
      this.block = new Int16Array(BLOCK_FRAMES);
      this.filled = 0;
    }
    return true;
  }
}

registerProcessor("pcm", PcmProcessor);

export {};
