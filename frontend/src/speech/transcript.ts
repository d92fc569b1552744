import { useQuery } from "@tanstack/react-query";
import { api, data, type Schemas } from "../api/client";
import { useJobEnded } from "../shell/jobs";

export type Transcript = Schemas["Transcript"];
export type Sentence = Schemas["Sentence"];
export type Word = Schemas["TranscriptWord"];
export type Mention = Schemas["Mention"];

/** A stretch of the reading, and the text to start editing it from. */
export interface Passage {
  start: number;
  end: number;
  was: string;
  draft?: string;
}

export const TRANSCRIPT = "/api/v1/projects/{project_id}/readings/{id}/transcript/";

export function useTranscript(projectId: string, readingId: string) {
  const query = useQuery({
    queryKey: [projectId, "transcript", readingId],
    queryFn: () => data(api.GET(TRANSCRIPT, { params: { path: { project_id: projectId, id: readingId } } })),
    staleTime: 30_000,
  });
  useJobEnded((job) => {
    if (job.subject === readingId && (job.kind === "transcribe" || job.kind === "fuse")) query.refetch();
  });
  return query;
}

export const startOf = (sentence: Sentence) => sentence.words[0].start;
export const endOf = (sentence: Sentence) => sentence.words[sentence.words.length - 1].end;
export const textOf = (words: Word[]) => words.map((word) => word.text).join(" ");

/** As on the server, a word belongs to the stretch that holds its middle. */
export function liesIn(word: Word, stretch: { start: number; end: number }): boolean {
  const middle = (word.start + word.end) / 2;
  return stretch.start <= middle && middle <= stretch.end;
}

export function passageOf(transcript: Transcript, start: number, end: number): Passage {
  const words = transcript.sentences.flatMap((sentence) => sentence.words);
  return { start, end, was: textOf(words.filter((word) => liesIn(word, { start, end }))) };
}

/** "Uncertain mass · left frontal lobe · 12 mm". */
export function describeMention(mention: Mention): string {
  const stance = mention.negated ? "Denied: " : mention.uncertain ? "Uncertain: " : "";
  const name = mention.count > 1 && !mention.negated ? `${mention.count} × ${mention.finding}` : mention.finding;
  const place = `${mention.side} ${mention.location}`.trim();
  return [stance + name, place, mention.size_mm && `${mention.size_mm} mm`].filter(Boolean).join(" · ");
}
