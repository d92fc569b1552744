import { nearlyParallel, shareSpace, sliceCount } from "./geometry";
import type { Series } from "./series";

/** The sequences of a multi-parametric MRI, in the order in which they are read. The first that fits names it. */
const SEQUENCES: [RegExp, (matches: Series[]) => Series][] = [
  [/adc/i, (matches) => matches[0]],
  [/dwi|diff|trace|bval/i, (matches) => matches.reduce((a, b) => ((b.b_value ?? 0) > (a.b_value ?? 0) ? b : a))],
  [/dce|dyn|perf|twist/i, (matches) => matches[Math.floor(matches.length / 2)]],
];

/**
 * The series to open a study with. An MRI that has T2 and diffusion or perfusion in one plane opens as T2, ADC,
 * the highest b-value and a middle contrast phase; any other study opens on its series with the most slices.
 */
export function hang(series: Series[]): Series[] {
  const sequenceOf = (one: Series) => SEQUENCES.findIndex(([pattern]) => pattern.test(one.description));
  const hangings = series
    .filter((one) => one.modality === "MR" && /t2/i.test(one.description) && sequenceOf(one) < 0)
    .map((t2) => {
      const partners = series.filter((one) => shareSpace(one, t2) && nearlyParallel(one, t2));
      const picks = SEQUENCES.flatMap(([, pick], index) => {
        const matches = partners.filter((one) => sequenceOf(one) === index);
        return matches.length ? [pick(matches)] : [];
      });
      return [t2, ...picks];
    });
  const largest = series.toSorted((a, b) => sliceCount(b) - sliceCount(a)).slice(0, 1);
  return hangings.reduce((best, hanging) => (hanging.length > best.length ? hanging : best), largest);
}
