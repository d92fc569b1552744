import { Button, Group, Kbd, Text, UnstyledButton } from "@mantine/core";
import { IconChecks } from "@tabler/icons-react";
import { useEffect, useState } from "react";
import { formatPercent } from "../shell/format";
import { useProject } from "../shell/session";
import { useShortcuts } from "../shell/shortcuts";
import { EmptyState, ErrorState, LoadingState } from "../shell/states";
import { findingName } from "./annotations";
import type { Item } from "./queue/item";
import type { Queue } from "./queue/useQueue";
import classes from "./review.module.css";

const COLUMNS = 6;
export const GRID_SIZE = 3 * COLUMNS;
/** A picture counts as shown after this long, so that a doubled key press does not accept the next screenful. */
const GLANCE_MS = 400;

function toggled(ids: Set<string>, id: string): Set<string> {
  const changed = new Set(ids);
  if (!changed.delete(id)) changed.add(id);
  return changed;
}

/** A screenful of labels at a time. Only those whose picture has been shown can be accepted. */
export function CropGrid({ queue }: { queue: Queue }) {
  const { id } = useProject();
  const [passed, setPassed] = useState(new Set<string>());
  const [leftOut, setLeftOut] = useState(new Set<string>());
  const [seen, setSeen] = useState(new Set<string>());
  const [cursor, setCursor] = useState(0);
  const waiting = queue.items.filter((item) => item.status === "proposed" && !passed.has(item.id));
  const tiles = waiting.slice(0, GRID_SIZE);
  const chosen = tiles.filter((item) => seen.has(item.id) && !leftOut.has(item.id));

  // The queue loads ahead of its current label, so that is kept at the first tile.
  const first = (tiles[0] ?? queue.items.at(-1))?.id;
  useEffect(() => queue.select(first), [first, queue.select]);

  function accept() {
    if (chosen.length) queue.changeAll(chosen, { status: "accepted" });
    setPassed(new Set([...passed, ...leftOut]));
    setCursor(0);
  }
  const moving = (by: number) => ({ run: () => tiles[cursor + by] && setCursor(cursor + by), repeats: true });
  useShortcuts("Grid", [
    { keys: "a", label: "Accept those not left out", run: accept },
    { keys: "Space", label: "Leave out, or take back in", run: () => setLeftOut(toggled(leftOut, tiles[cursor]?.id)) },
    { keys: ["j", "ArrowRight"], label: "Next", ...moving(1) },
    { keys: ["k", "ArrowLeft"], label: "Previous", ...moving(-1) },
    { keys: "ArrowDown", label: "Down", ...moving(COLUMNS) },
    { keys: "ArrowUp", label: "Up", ...moving(-COLUMNS) },
  ]);

  const tile = (item: Item, index: number) => (
    <UnstyledButton
      key={item.id}
      className={classes.tile}
      aria-pressed={!leftOut.has(item.id)}
      data-cursor={index === cursor || undefined}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => setLeftOut(toggled(leftOut, item.id))}
    >
      <img
        alt=""
        src={`/api/v1/projects/${id}/annotations/${item.id}/crop/`}
        onLoad={() => setTimeout(() => setSeen((before) => new Set(before).add(item.id)), GLANCE_MS)}
      />
      <span>
        {leftOut.has(item.id) ? "Left out" : findingName(item)} <small>{formatPercent(item.confidence)}</small>
      </span>
    </UnstyledButton>
  );
  if (!tiles.length && queue.supply.error)
    return <ErrorState error={queue.supply.error} retry={queue.supply.lookAgain} />;
  if (!tiles.length && !queue.supply.dry) return <LoadingState />;
  if (!tiles.length) {
    return (
      <EmptyState icon={IconChecks} title="The grid is empty">
        Labels that are unplaced, unnamed, outlined, disputed or left out need a closer look. Switch to one by one for
        those.
      </EmptyState>
    );
  }
  return (
    <>
      <div className={classes.grid}>{tiles.map(tile)}</div>
      <Group className={classes.penBar} justify="space-between" px="md" py="xs">
        <Text size="sm" c="dimmed">
          The point is in the middle of each picture. Click those to leave out; they stay in the queue.
        </Text>
        <Button onClick={accept} rightSection={<Kbd size="xs">A</Kbd>}>
          Accept {chosen.length}
        </Button>
      </Group>
    </>
  );
}
