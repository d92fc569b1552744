import { Alert, Autocomplete, Badge, Button, Group, Kbd, Stack, Text, TextInput, Title } from "@mantine/core";
import { type KeyboardEvent, type MouseEvent, useReducer, useRef } from "react";
import { formatName } from "../../shell/format";
import { submitting } from "../../shell/forms";
import { useShortcuts } from "../../shell/shortcuts";
import { findingName, isUnplaced, NORMAL, STATUS_COLORS, useFindings } from "../annotations";
import type { Sight } from "../image/useSight";
import type { Item } from "../queue/item";
import type { Queue } from "../queue/useQueue";
import { Dispute } from "./Dispute";
import { History } from "./History";
import { Provenance } from "./Provenance";
import { Sentence } from "./Sentence";

function description({ origin, finding, uncertain, side, location, size_mm }: Item): string {
  if (finding === NORMAL) return "The whole study is marked as having no finding.";
  if (origin === "attention") return "The reader dwelt here and named nothing.";
  return [uncertain && "uncertain", side, location, size_mm && `${size_mm} mm`].filter(Boolean).join(" · ");
}

const leaveOnEscape = ({ key, currentTarget }: KeyboardEvent<HTMLInputElement>) =>
  key === "Escape" && currentTarget.blur();
const keepFocus = (event: MouseEvent) => event.preventDefault();

/** The label in question, and the reviewer's choices. Give it the label's id as its key. */
export function DecisionPanel({ item, queue, sight }: { item: Item; queue: Queue; sight: Sight }) {
  const findings = useFindings();
  const finding = useRef<HTMLInputElement>(null);
  const comment = useRef<HTMLInputElement>(null);
  const unplaced = isUnplaced(item);
  // A new field shows the label's finding again, and gives the keys back to the page.
  const [field, newField] = useReducer((count) => count + 1, 0);
  const renamed = (name = "") => (name.trim() && name.trim() !== item.finding ? name.trim() : undefined);

  /** A click on a button leaves the fields as they are, so what was typed there goes with the decision. */
  function decide(status: Item["status"]) {
    const said = comment.current?.value.trim() || undefined;
    queue.change({ status, finding: renamed(finding.current?.value), comment: said });
    comment.current?.form?.reset();
  }
  const reject = () => decide("rejected");
  const byKey = (run: () => void) => () => sight.allowsDecision() && !queue.movingOn && run();
  const addAnother = () => queue.add(item.finding && item.finding !== NORMAL ? item.finding : findings[0]);
  function accept() {
    if (!item.finding && !renamed(finding.current?.value)) finding.current?.focus();
    else if (!unplaced) decide("accepted");
  }
  useShortcuts("Review", [
    { keys: "a", label: "Accept", run: byKey(accept) },
    { keys: "r", label: "Reject", run: byKey(reject) },
    { keys: "f", label: "Change the finding", run: () => finding.current?.select() },
    { keys: "c", label: "Comment", run: () => comment.current?.focus() },
    { keys: "n", label: "Add a label on this series", run: addAnother },
    { keys: ["j", "ArrowRight"], label: "Next label", run: () => queue.step(1), repeats: true },
    { keys: ["k", "ArrowLeft"], label: "Previous label", run: () => queue.step(-1), repeats: true },
  ]);

  function rename(name: string) {
    if (renamed(name)) queue.change({ finding: renamed(name) });
    newField();
  }
  function say({ text }: Record<string, string>) {
    if (text.trim()) queue.change({ comment: text });
    comment.current?.form?.reset();
    comment.current?.blur();
  }

  return (
    <Stack gap="sm" p="md">
      {queue.isDone && (
        <Alert color="teal" title="All done">
          Nothing else is waiting for you here.
        </Alert>
      )}
      <div>
        <Group gap="xs">
          <Title order={2} flex={1}>
            {findingName(item)}
          </Title>
          {item.confirmed && <Badge color="gray">Reader confirmed</Badge>}
          <Badge color={STATUS_COLORS[item.status]} data-testid="status">
            {item.revision ? formatName(item.status) : "New"}
          </Badge>
        </Group>
        <Text size="sm" c="dimmed">
          {description(item)}
        </Text>
      </div>
      {item.words.length > 0 && <Sentence annotation={item} />}
      {item.dispute && item.status === "proposed" && <Dispute item={item} change={queue.change} />}
      {unplaced && item.status === "proposed" && (
        <Alert color="yellow" title="Click the finding in the image">
          {item.provenance.unplaced_because || "Or draw its box or mask."}
        </Alert>
      )}
      <Group grow gap="xs" onMouseDown={keepFocus}>
        <Button disabled={unplaced} onClick={accept} rightSection={<Kbd size="xs">A</Kbd>}>
          Accept
        </Button>
        <Button variant="default" onClick={reject} rightSection={<Kbd size="xs">R</Kbd>}>
          Reject
        </Button>
      </Group>
      {item.finding !== NORMAL && (
        <form onSubmit={submitting(() => finding.current?.blur())}>
          <Autocomplete
            key={`${field} ${item.finding}`}
            ref={finding}
            aria-label="Finding"
            placeholder="Name the finding to accept it"
            data={findings}
            defaultValue={item.finding}
            maxLength={120}
            rightSection={<Kbd size="xs">F</Kbd>}
            onOptionSubmit={rename}
            // The field stays the active one when it is the window that loses the focus, maybe in mid-word.
            onBlur={({ currentTarget }) => document.activeElement !== currentTarget && rename(currentTarget.value)}
            onKeyDown={({ key }) => key === "Escape" && newField()}
          />
        </form>
      )}
      <form onSubmit={submitting(say)}>
        <TextInput
          ref={comment}
          name="text"
          aria-label="Comment"
          placeholder="Comment, then Enter"
          maxLength={4000}
          autoComplete="off"
          disabled={item.revision === 0}
          rightSection={<Kbd size="xs">C</Kbd>}
          onKeyDown={leaveOnEscape}
        />
      </form>
      <Group gap={4} onMouseDown={keepFocus}>
        <Button
          size="compact-xs"
          variant="subtle"
          color="gray"
          onClick={addAnother}
          rightSection={<Kbd size="xs">N</Kbd>}
        >
          Add a label
        </Button>
        {item.finding !== NORMAL && (
          <Button size="compact-xs" variant="subtle" color="gray" onClick={() => queue.add(NORMAL)}>
            Mark the study normal
          </Button>
        )}
      </Group>
      <Provenance annotation={item} />
      <History item={item} />
    </Stack>
  );
}
