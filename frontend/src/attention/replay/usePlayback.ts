import { useCallback, useEffect, useEffectEvent, useRef, useState } from "react";

/** The replay's clock. While there is sound the audio element leads, so the voice and the gaze cannot drift apart. */
export function usePlayback(start: number, end: number, initial: number) {
  const within = useCallback((time: number) => Math.min(end, Math.max(start, time)), [start, end]);
  const audio = useRef<HTMLAudioElement>(null);
  const [time, setTime] = useState(within(initial));
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(1);
  const [seeks, setSeeks] = useState(0);
  const now = useRef(time);

  const seek = useCallback(
    (to: number) => {
      now.current = within(to);
      setTime(now.current);
      setSeeks((count) => count + 1);
    },
    [within],
  );

  const advance = useEffectEvent((seconds: number) => {
    const sound = audio.current;
    const leads = sound && !sound.paused && !sound.ended && !sound.error;
    if (leads && sound.readyState < sound.HAVE_FUTURE_DATA) return;
    now.current = within(leads ? Math.max(now.current, start + sound.currentTime) : now.current + seconds * speed);
    setTime(now.current);
    if (now.current >= end) setPlaying(false);
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: each seek has to place the sound again
  useEffect(() => {
    if (!playing) return;
    const sound = audio.current;
    // Playing from beyond its end would start the sound over.
    if (sound && !(now.current - start >= sound.duration)) {
      Object.assign(sound, { currentTime: now.current - start, playbackRate: speed });
      sound.play().catch(() => {});
    }
    let last = performance.now();
    let frame = requestAnimationFrame(function tick(stamp) {
      advance(Math.max(0, stamp - last) / 1000);
      [last, frame] = [stamp, requestAnimationFrame(tick)];
    });
    return () => {
      cancelAnimationFrame(frame);
      sound?.pause();
    };
  }, [playing, speed, start, seeks]);

  function toggle() {
    if (!playing && now.current >= end) seek(start);
    setPlaying(!playing);
  }

  return { audio, time, playing, speed, setSpeed, seek, toggle };
}

export type Playback = ReturnType<typeof usePlayback>;
