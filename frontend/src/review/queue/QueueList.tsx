import { Button, Text, UnstyledButton } from "@mantine/core";
import { memo } from "react";
import { formatPercent } from "../../shell/format";
import { MARK_COLORS } from "../../shell/theme";
import { type Annotation, findingName, isUnplaced } from "../annotations";
import classes from "../review.module.css";
import type { Queue } from "./useQueue";

interface RowProps {
  item: Annotation;
  current: boolean;
  select: (id: string) => void;
}

const reveal = (row: HTMLElement | null) => row?.scrollIntoView({ block: "nearest" });

const Row = memo(({ item, current, select }: RowProps) => (
  <UnstyledButton
    ref={current ? reveal : undefined}
    className={classes.row}
    aria-current={current}
    // Focus would keep Space for this button, and the reviewer wants it for the sentence.
    onMouseDown={(event) => event.preventDefault()}
    onClick={() => select(item.id)}
  >
    <span className={classes.dot} role="img" aria-label={item.status} style={{ color: MARK_COLORS[item.status] }} />
    <div>
      <Text size="sm" fw={550} truncate>
        {findingName(item)}
      </Text>
      <Text size="xs" c="dimmed">
        {item.study_name}
      </Text>
    </div>
    <Text size="xs" c="dimmed">
      {isUnplaced(item)
        ? "Unplaced"
        : item.origin !== "person" && item.origin !== "attention" && formatPercent(item.confidence)}
    </Text>
  </UnstyledButton>
));

export function QueueList({ queue }: { queue: Queue }) {
  return (
    <nav className={classes.queue} aria-label="Labels">
      {queue.items.map((item) => (
        <Row key={item.id} item={item} current={item === queue.current} select={queue.select} />
      ))}
      {!queue.supply.dry && (
        <Button
          fullWidth
          variant="subtle"
          color="gray"
          size="xs"
          loading={queue.supply.busy}
          onClick={() => queue.supply.more(20)}
        >
          {queue.supply.error ? "More could not be loaded. Try again" : "Show more"}
        </Button>
      )}
    </nav>
  );
}
