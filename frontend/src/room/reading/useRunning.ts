import { useEffect, useState } from "react";

/** Makes a Session or a Follower, and runs it for as long as the page is open. */
export function useRunning<T extends { run(signal: AbortSignal): void }>(make: () => T): T | undefined {
  const [made] = useState(make);
  const [running, setRunning] = useState(false);
  useEffect(() => {
    const page = new AbortController();
    made.run(page.signal);
    setRunning(true);
    return () => page.abort();
  }, [made]);
  return running ? made : undefined;
}
