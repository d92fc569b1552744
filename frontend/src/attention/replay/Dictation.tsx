import { Text, UnstyledButton } from "@mantine/core";
import { memo, useEffect, useRef } from "react";
import { formatClock } from "../../shell/format";
import { type Sentence, startOf } from "../../speech/transcript";
import { countUntil } from "./queries";
import classes from "./replay.module.css";

interface LineProps {
  sentence: Sentence;
  /** How many of its words have begun, if it is the present sentence. */
  spoken?: number;
  seek: (time: number) => void;
}

const Line = memo(function Line({ sentence, spoken, seek }: LineProps) {
  const ref = useRef<HTMLButtonElement>(null);
  const present = spoken !== undefined;
  useEffect(() => {
    if (present) ref.current?.scrollIntoView({ block: "nearest" });
  }, [present]);
  const asserted = sentence.mentions.filter(({ negated }) => !negated).map(({ keyword }) => keyword);
  return (
    <UnstyledButton ref={ref} className={classes.line} aria-current={present} onClick={() => seek(startOf(sentence))}>
      <time>{formatClock(startOf(sentence))}</time>
      <span>
        {sentence.words.map(({ text, start, end }, index) => (
          <span
            // biome-ignore lint/suspicious/noArrayIndexKey: a sentence's words never change places
            key={index}
            data-spoken={(present && index < spoken) || undefined}
            data-finding={asserted.some((keyword) => start >= keyword.start && end <= keyword.end) || undefined}
          >
            {text}{" "}
          </span>
        ))}
      </span>
    </UnstyledButton>
  );
});

const Lines = memo(function Lines({
  sentences,
  present,
  spoken,
  seek,
}: Omit<LineProps, "sentence"> & { sentences: Sentence[]; present: number }) {
  return sentences.map((sentence, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: two sentences may start together
    <Line key={index} sentence={sentence} spoken={index === present ? spoken : undefined} seek={seek} />
  ));
});

interface Props {
  sentences: Sentence[];
  time: number;
  seek: (time: number) => void;
  /** Why there are no sentences. */
  absence: string;
}

/** What was said, following the playhead. A click on a sentence goes there. */
export function Dictation({ sentences, time, seek, absence }: Props) {
  const present = countUntil(sentences, time, startOf) - 1;
  const spoken = countUntil(sentences[present]?.words ?? [], time, (word) => word.start);
  return (
    <aside className={classes.dictation} aria-label="Dictation">
      <Lines sentences={sentences} present={present} spoken={spoken} seek={seek} />
      {!sentences.length && (
        <Text size="sm" c="dimmed" p="md">
          {absence}
        </Text>
      )}
    </aside>
  );
}
