import { useQueries } from "@tanstack/react-query";
import { useProject } from "../../shell/session";
import { ErrorState, LoadingState } from "../../shell/states";
import { type Attention, measuresQuery } from "../queries";
import { MeasurePlots } from "./MeasurePlots";
import { colorOf } from "./Plot";

/** The three measures with a curve for each of several readings, or of several series. */
export function ScopedMeasures({
  scopes,
}: {
  scopes: { name: string; color?: string; row: Attention; series?: string }[];
}) {
  const { id } = useProject();
  const queries = useQueries({ queries: scopes.map(({ row, series }) => measuresQuery(id, row, series)) });
  const failed = queries.find((query) => query.error);
  if (failed?.error) return <ErrorState error={failed.error} retry={failed.refetch} />;
  if (queries.some((query) => !query.data)) return <LoadingState />;
  const curves = scopes.map(({ name, color }, index) => ({
    name,
    color: color ?? colorOf(index),
    points: queries[index]?.data?.attention ?? [],
  }));
  return <MeasurePlots curves={curves} />;
}
