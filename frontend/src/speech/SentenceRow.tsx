import { IconPencil } from "@tabler/icons-react";
import { type MouseEvent, memo } from "react";
import { formatClock } from "../shell/format";
import classes from "./TranscriptPanel.module.css";
import type { Passage } from "./transcript";
import { describeMention, endOf, liesIn, type Sentence, startOf, textOf, type Word } from "./transcript";

const DOUBTFUL_BELOW = 0.3;

interface Props {
  sentence: Sentence;
  playing: boolean;
  editing: boolean;
  corrected: boolean;
  /** Only one row is a tab stop; the arrow keys reach the others. */
  tabStop: boolean;
  onSeek: (time: number) => void;
  onEdit?: (passage: Passage) => void;
}

function wordElement(word: Word, sentence: Sentence, index: number) {
  const mention = sentence.mentions.find(({ keyword }) => liesIn(word, keyword));
  const stance = mention && (mention.negated ? "denied" : mention.uncertain ? "uncertain" : "asserted");
  const doubtful = word.probability < DOUBTFUL_BELOW;
  const title = mention ? describeMention(mention) : doubtful ? "Possibly misheard" : undefined;
  return [
    <span key={index} data-start={word.start} data-stance={stance} data-doubtful={doubtful || undefined} title={title}>
      {word.text}
    </span>,
    " ",
  ];
}

/** Plain elements only: a long reading has hundreds of these. */
export const SentenceRow = memo(({ sentence, playing, editing, corrected, tabStop, onSeek, onEdit }: Props) => {
  const start = startOf(sentence);
  const clock = formatClock(start);
  const tabIndex = tabStop ? 0 : -1;
  const edit = onEdit && (() => onEdit({ start, end: endOf(sentence), was: textOf(sentence.words) }));
  const seek = (event: MouseEvent) => onSeek(Number((event.target as HTMLElement).dataset.start ?? start));
  return (
    <li className={classes.row} aria-current={playing || undefined} data-editing={editing || undefined}>
      <button type="button" className={classes.sentence} tabIndex={tabIndex} onClick={seek} onDoubleClick={edit}>
        <time>{clock}</time>
        <span dir="auto">
          {sentence.words.flatMap((word, index) => wordElement(word, sentence, index))}
          {corrected && <small>corrected</small>}
        </span>
      </button>
      {edit && (
        <button
          type="button"
          className={classes.edit}
          tabIndex={tabIndex}
          aria-label={`Correct the sentence at ${clock}`}
          title="Correct (E)"
          onClick={edit}
        >
          <IconPencil size={15} />
        </button>
      )}
    </li>
  );
});
