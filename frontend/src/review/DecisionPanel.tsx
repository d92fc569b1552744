import { Alert, Badge, Button, Group, Kbd, Stack, Text, TextInput, Title } from "@mantine/core";
import { useRef } from "react";
import { formatName } from "../shell/format";
import { submitting } from "../shell/forms";
import { useShortcuts } from "../shell/shortcuts";
import { type Annotation, findingName, isUnplaced, STATUS_COLORS } from "./annotations";
import { Provenance } from "./Provenance";
import { Sentence } from "./Sentence";
import type { Queue } from "./useQueue";

function description({ uncertain, side, location, size_mm }: Annotation): string {
  return [uncertain && "uncertain", side, location, size_mm && `${size_mm} mm`].filter(Boolean).join(" · ");
}

/** The label in question, and the reviewer's choices. Give it the annotation's id as its key. */
export function DecisionPanel({ annotation, queue }: { annotation: Annotation; queue: Queue }) {
  const finding = useRef<HTMLInputElement>(null);
  const unplaced = isUnplaced(annotation);
  const accept = () => (annotation.finding ? queue.change({ status: "accepted" }) : finding.current?.focus());
  const reject = () => queue.change({ status: "rejected" });
  useShortcuts("Review", [
    { keys: "a", label: "Accept", run: accept },
    { keys: "r", label: "Reject", run: reject },
    { keys: "u", label: "Take the decision back", run: () => queue.change({ status: "proposed" }) },
    { keys: "f", label: "Change the finding", run: () => finding.current?.select() },
    { keys: ["j", "ArrowRight"], label: "Next label", run: () => queue.step(1), repeats: true },
    { keys: ["k", "ArrowLeft"], label: "Previous label", run: () => queue.step(-1), repeats: true },
  ]);

  function rename(fields: Record<string, string>) {
    queue.change({ finding: fields.finding });
    finding.current?.blur();
  }

  return (
    <Stack gap="md" p="md">
      <div>
        <Group gap="xs">
          <Title order={2} flex={1}>
            {findingName(annotation)}
          </Title>
          {annotation.confirmed && <Badge color="gray">Reader confirmed</Badge>}
          <Badge color={STATUS_COLORS[annotation.status]} data-testid="status">
            {formatName(annotation.status)}
          </Badge>
        </Group>
        <Text size="sm" c="dimmed">
          {annotation.origin === "attention" ? "The reader dwelt here and named nothing." : description(annotation)}
        </Text>
      </div>
      {annotation.words.length > 0 && <Sentence annotation={annotation} />}
      {unplaced && (
        <Alert color="yellow" title="Click the finding in the image">
          {annotation.provenance.unplaced_because}
        </Alert>
      )}
      <Group grow gap="xs">
        <Button disabled={unplaced} onClick={accept} rightSection={<Kbd size="xs">A</Kbd>}>
          Accept
        </Button>
        <Button variant="default" onClick={reject} rightSection={<Kbd size="xs">R</Kbd>}>
          Reject
        </Button>
      </Group>
      {annotation.finding !== "normal" && (
        <form onSubmit={submitting(rename)}>
          <TextInput
            ref={finding}
            name="finding"
            label="Finding"
            description="Enter saves it. To move the point, drag its ring or click the image."
            inputWrapperOrder={["label", "input", "description"]}
            defaultValue={annotation.finding}
            placeholder="Name it to accept it"
            maxLength={120}
            autoComplete="off"
            rightSection={<Kbd size="xs">F</Kbd>}
            onKeyDown={({ key, currentTarget }) => key === "Escape" && currentTarget.blur()}
          />
        </form>
      )}
      <Provenance annotation={annotation} />
    </Stack>
  );
}
