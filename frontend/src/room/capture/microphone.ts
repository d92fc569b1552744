import { now } from "./clock";
import workletUrl from "./pcm.worklet.ts?worker&url";
import { Store } from "./store";

export const SAMPLE_RATE = 16_000;

/** Peaks, as fractions of full scale. An open microphone in a quiet room stays above the first. */
const SOUND_PEAK = 0.001;
const VOICE_PEAK = 0.03;

const PROBLEMS: Record<string, string> = {
  NotAllowedError: "The browser blocks the microphone. Allow it with the icon in the address bar, then try again.",
  NotFoundError: "No microphone was found. Plug one in, then try again.",
  NotReadableError: "The microphone could not be opened. Another program may be using it.",
  NotSupportedError: "This browser cannot record at 16 kHz. Use Chrome or Edge.",
};
const INSECURE = "Browsers allow the microphone only over HTTPS or on localhost. Ask your admin for a secure address.";

interface State {
  status: "closed" | "opening" | "open" | "failed";
  problem?: string;
  device?: string;
  devices: { value: string; label: string }[];
  heardVoice: boolean;
}

/** A block of sound and when it reached the page. Null marks a break, after which the sound does not follow on. */
export type SoundListener = (block: Int16Array | null, arrival: number) => void;

export class Microphone extends Store<State> {
  /** A peak that dies away, for a meter. */
  level = 0;
  lastSound = now();
  private readonly soundListeners = new Set<SoundListener>();
  private input?: AbortController;

  constructor() {
    super({ status: "closed", devices: [], heardVoice: false });
  }

  onSound(listener: SoundListener) {
    this.soundListeners.add(listener);
    return () => void this.soundListeners.delete(listener);
  }

  /** Opens the preferred device, or the default one if that is gone. */
  async open(preferred?: string) {
    this.close();
    if (!isSecureContext) return this.update({ status: "failed", problem: INSECURE });
    this.input = new AbortController();
    const { signal } = this.input;
    this.update({ status: "opening" });
    const reopenIfFailed = () => this.state.status === "failed" && this.open(preferred);
    navigator.mediaDevices.addEventListener("devicechange", reopenIfFailed, { signal });
    try {
      const track = await this.connect(preferred, signal);
      track.addEventListener("ended", () => this.open(preferred), { signal });
      const devices = (await navigator.mediaDevices.enumerateDevices())
        .filter(({ kind }) => kind === "audioinput")
        .map(({ deviceId, label }) => ({ value: deviceId, label }));
      if (!signal.aborted) this.update({ status: "open", devices, device: track.getSettings().deviceId });
    } catch (error) {
      const { name, message } = error as Error;
      if (!signal.aborted) this.update({ status: "failed", problem: PROBLEMS[name] ?? message });
    }
  }

  close() {
    this.input?.abort();
    this.level = 0;
    for (const listener of this.soundListeners) listener(null, now());
    this.update({ status: "closed", problem: undefined, heardVoice: false });
  }

  private async connect(deviceId: string | undefined, signal: AbortSignal): Promise<MediaStreamTrack> {
    // The browser's voice processing delays the sound and swallows the starts of words.
    const raw = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
    const request = (device: MediaTrackConstraints) =>
      navigator.mediaDevices.getUserMedia({ audio: { ...raw, ...device } });
    const present = (await navigator.mediaDevices.enumerateDevices()).some((one) => one.deviceId === deviceId);
    const stream = await request(deviceId && present ? { deviceId: { exact: deviceId } } : {});
    const [track] = stream.getAudioTracks();
    if (signal.aborted) track.stop();
    signal.throwIfAborted();
    const context = new AudioContext({ sampleRate: SAMPLE_RATE, latencyHint: "interactive" });
    signal.addEventListener("abort", () => {
      track.stop();
      context.close();
    });
    await context.audioWorklet.addModule(workletUrl);
    const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" } as const;
    const worklet = new AudioWorkletNode(context, "pcm", mono);
    worklet.port.onmessage = (event) => signal.aborted || this.heard(event.data);
    context.createMediaStreamSource(stream).connect(worklet);
    await context.resume();
    return track;
  }

  private heard(block: Int16Array) {
    const arrival = now();
    for (const listener of this.soundListeners) listener(block, arrival);
    const peak = block.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0) / 32768;
    this.level = Math.max(peak, this.level * 0.85);
    if (peak > SOUND_PEAK) this.lastSound = arrival;
    if (peak > VOICE_PEAK && !this.state.heardVoice) this.update({ heardVoice: true });
  }
}
