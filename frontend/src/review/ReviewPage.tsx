import { Badge, SegmentedControl, Text } from "@mantine/core";
import { useSearchParams } from "react-router";
import { formatCount, formatName } from "../shell/format";
import { PageBar } from "../shell/PageBar";
import { useShortcuts } from "../shell/shortcuts";
import { ErrorState, LoadingState } from "../shell/states";
import { useCounts } from "./annotations";
import { CropGrid, GRID_SIZE } from "./CropGrid";
import { FILTERS, Filters } from "./Filters";
import { LabelImage } from "./image/LabelImage";
import { useSight } from "./image/useSight";
import { NothingToReview } from "./NothingToReview";
import { DecisionPanel } from "./panel/DecisionPanel";
import { QueueList } from "./queue/QueueList";
import { useOutbox, useQueue } from "./queue/useQueue";
import { PILES, type Selection } from "./queue/useSupply";
import classes from "./review.module.css";

const IN_HAND = 8;

function SaveState() {
  const { pending, obstacle } = useOutbox().state;
  if (!obstacle) {
    return (
      <Text size="xs" c="dimmed" w={56} role="status">
        {pending ? "Saving" : "All saved"}
      </Text>
    );
  }
  return (
    <Badge color="yellow" size="lg" fz="xs" role="status">
      {formatCount(pending, "edit")} kept here until{" "}
      {obstacle === "offline" ? "the server answers" : "you sign in again"}
    </Badge>
  );
}

function Workspace({ selection }: { selection: Selection }) {
  const grid = selection.plain;
  const queue = useQueue(selection, grid ? 2 * GRID_SIZE : IN_HAND);
  const { current, supply } = queue;
  const sight = useSight(current);
  useShortcuts("History", [{ keys: ["u", "Mod+z"], label: "Undo", run: queue.undo }]);
  if (grid) return <CropGrid queue={queue} />;
  if (!current) {
    if (supply.error) return <ErrorState error={supply.error} retry={supply.lookAgain} />;
    return supply.started ? <NothingToReview selection={selection} /> : <LoadingState />;
  }
  return (
    <div className={classes.workspace}>
      <QueueList queue={queue} />
      <LabelImage item={current} queue={queue} sight={sight} />
      <aside className={classes.panel} aria-label="Label" data-label={current.id}>
        <DecisionPanel key={current.id} item={current} queue={queue} sight={sight} />
      </aside>
    </div>
  );
}

export default function ReviewPage() {
  const [search, setSearch] = useSearchParams();
  const pile = PILES.find((one) => one === search.get("pile")) ?? "proposed";
  const order = (search.get("order") ?? "confident") as Selection["order"];
  const filter = Object.fromEntries([...search].filter(([name]) => FILTERS.includes(name)));
  const grid = pile === "proposed" && search.get("view") === "grid";
  const { data: counts } = useCounts(filter);

  function set(changes: Record<string, string | null>) {
    const merged = Object.entries({ ...Object.fromEntries(search), ...changes });
    setSearch(merged.filter((entry): entry is [string, string] => entry[1] !== null));
    // A control that kept the focus would keep the arrow keys too.
    if ("pile" in changes || "view" in changes) (document.activeElement as HTMLElement).blur();
  }
  const piles = PILES.filter((one) => one !== "disputed" || counts?.disputed || pile === one);
  return (
    <>
      <PageBar title="Review" description="Press ? for the keys">
        <SaveState />
        <Filters search={search} set={set} />
        {pile === "proposed" && (
          <SegmentedControl
            size="xs"
            value={grid ? "grid" : "single"}
            onChange={(view) => set({ view })}
            data={[
              { value: "single", label: "One by one" },
              { value: "grid", label: "Grid" },
            ]}
          />
        )}
        <SegmentedControl
          size="xs"
          value={pile}
          onChange={(chosen) => set({ pile: chosen })}
          data={piles.map((value) => ({
            value,
            label: `${formatName(value)} ${counts?.[value].toLocaleString("en") ?? ""}`,
          }))}
        />
      </PageBar>
      <Workspace key={search.toString()} selection={{ pile, order, filter, plain: grid }} />
    </>
  );
}
