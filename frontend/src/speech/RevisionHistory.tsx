import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { formatAgo, formatClock } from "../shell/format";
import { type Passage, passageOf, type Transcript } from "./transcript";

interface Props {
  transcript: Transcript;
  onRestore: (passage: Passage) => void;
  onClose: () => void;
}

export function RevisionHistory({ transcript, onRestore, onClose }: Props) {
  return (
    <Modal opened onClose={onClose} title="Corrections" size="lg" returnFocus={false}>
      <Stack>
        {[...transcript.revisions].reverse().map(({ number, author, created_at, start, end, was, text }) => (
          <Group key={number} justify="space-between" wrap="nowrap" align="flex-start">
            <div>
              <Text size="xs" c="dimmed">
                At {formatClock(start)} · {author?.name ?? "A former member"} · {formatAgo(created_at)}
              </Text>
              <Text size="sm" c="dimmed" td="line-through">
                {was}
              </Text>
              <Text size="sm">{text}</Text>
            </div>
            <Button
              size="xs"
              variant="default"
              flex="none"
              onClick={() => onRestore({ ...passageOf(transcript, start, end), draft: was })}
            >
              Take back
            </Button>
          </Group>
        ))}
      </Stack>
    </Modal>
  );
}
