import type { Schemas } from "../api/client";

export type Vocabulary = Schemas["Vocabulary"];
export type Finding = Schemas["Finding"];

export const MAX_EXAMPLE = 400;

/** The vocabulary with what the preset has and it lacks. A term that is in use stays where it is. */
export function withPreset(vocabulary: Vocabulary, preset: Vocabulary): Vocabulary {
  const terms = vocabulary.findings.flatMap(({ name, synonyms = [] }) => [name, ...synonyms]);
  const used = new Set(terms.map((term) => term.trim().toLowerCase()));
  const added = preset.findings
    .filter(({ name }) => !used.has(name))
    .map((finding) => ({ ...finding, synonyms: finding.synonyms?.filter((synonym) => !used.has(synonym)) }));
  const { example = "", ignored = [] } = vocabulary;
  const joined = example.includes(preset.example ?? "") ? example : `${example} ${preset.example}`.trim();
  return {
    findings: [...vocabulary.findings, ...added],
    ignored: [...new Set([...ignored, ...(preset.ignored ?? [])])],
    example: joined.length > MAX_EXAMPLE ? example : joined,
  };
}

export function withoutBlankRows(vocabulary: Vocabulary): Vocabulary {
  const findings = vocabulary.findings.filter(({ name, synonyms, code }) => name.trim() || synonyms?.length || code);
  return { ...vocabulary, findings };
}
