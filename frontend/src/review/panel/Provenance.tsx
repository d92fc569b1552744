import { Anchor } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { formatClock, formatDuration, formatName, formatPercent } from "../../shell/format";
import { useProject } from "../../shell/session";
import type { Annotation } from "../annotations";
import classes from "../review.module.css";

const METHODS: Record<string, string> = { default: "Gazemark", paper: "Stember et al.", attention: "Attention graph" };

/** Where a label is, and how it came to be. */
export function Provenance({ annotation }: { annotation: Annotation }) {
  const { href } = useProject();
  const { provenance, x, y, lps, time, reading } = annotation;
  const facts: Record<string, ReactNode> = {
    Study: (
      <Anchor inherit component={Link} to={href(`studies/${annotation.study}`)}>
        {annotation.study_name}
      </Anchor>
    ),
    Reading: reading && (
      <Anchor inherit component={Link} to={href(`readings/${reading}`)}>
        {time === null ? "Open" : `at ${formatClock(time)}`}
      </Anchor>
    ),
    Position: x !== null && y !== null && `x ${x.toFixed(1)}, y ${y.toFixed(1)}, image ${annotation.slice + 1}`,
    "LPS, mm": lps?.map((millimetres) => millimetres.toFixed(1)).join(", "),
    Confidence: annotation.origin === "dictation" && formatPercent(annotation.confidence),
    Dwell: provenance.dwell && formatDuration(provenance.dwell),
    Gaze: formatName(
      [...new Set([provenance.gaze_source, provenance.simulated && "simulated"])].filter(Boolean).join(", "),
    ),
    Method: provenance.method && `${METHODS[provenance.method]}, version ${provenance.method_version}`,
    Speech: provenance.speech_model && `Whisper ${provenance.speech_model}`,
    "Decided by": annotation.decided_by?.name,
  };
  return (
    <dl className={classes.facts}>
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
