// Small parts that several of the room's pages share.

import { Badge, Button, type ButtonProps, Kbd } from "@mantine/core";
import type { Assignment } from "./queries";
import classes from "./room.module.css";

const STATES: Record<Assignment["state"], { label: string; color: string }> = {
  waiting: { label: "To read", color: "gray" },
  recording: { label: "Being read", color: "red" },
  paused: { label: "Paused", color: "yellow" },
  abandoned: { label: "Left unfinished", color: "orange" },
  ended: { label: "Finished", color: "teal" },
};

export function StateBadge({ state }: Pick<Assignment, "state">) {
  return <Badge color={STATES[state].color}>{STATES[state].label}</Badge>;
}

/** A button that shows its key. A click leaves the focus with the page, so that the keys go on working. */
export function KeyButton({ keys, ...props }: ButtonProps & { keys: string; onClick: () => void }) {
  const hint = (
    <Kbd className={classes.hint} aria-hidden>
      {keys}
    </Kbd>
  );
  return <Button rightSection={hint} onMouseDown={(event) => event.preventDefault()} {...props} />;
}
