import { Anchor, Group, Select, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import type { Schemas } from "../api/client";
import { formatDuration, formatPercent } from "../shell/format";
import { useProject } from "../shell/session";
import { Loaded } from "../shell/states";
import classes from "./attention.module.css";
import { DepthPlot } from "./charts/DepthPlot";
import { colorOf } from "./charts/Plot";
import { ScopedMeasures } from "./charts/ScopedMeasures";
import { GazeMap, MapChoices, type MapControls, useMapControls } from "./GazeMap";
import { GraphCanvas, type GraphControls, RatioSlider, useGraphControls } from "./GraphCanvas";
import { Panel } from "./Panel";
import { type Attention, type Search, useAttentionList, useScene, useSearch } from "./queries";
import { DrillingScale, SourceBadges } from "./wording";

interface Column {
  name: string;
  color: string;
  row: Attention;
}

function ReaderColumn({ name, color, row, maps, graphs }: Column & { maps: MapControls; graphs: GraphControls }) {
  const { href } = useProject();
  const [scene, search] = [useScene(row), useSearch(row)];
  return (
    <Stack gap="xs" component="article" aria-label={name}>
      <Group gap="xs" wrap="nowrap" h={22}>
        <i className={classes.swatch} style={{ background: color }} />
        <Anchor
          component={Link}
          to={href(`readings/${row.reading}/attention?study=${row.study}`)}
          c="bright"
          fw={600}
          size="sm"
          truncate
        >
          {name}
        </Anchor>
        <SourceBadges simulated={row.simulated} pointer={row.gaze_source === "pointer"} />
      </Group>
      <Stack gap={2} fz="xs" c="dimmed">
        {formatDuration(row.dwell)} of gaze, {formatPercent(row.coverage)} covered
        {maps.deep && <DrillingScale index={row.drilling_index} />}
      </Stack>
      <div className={classes.square}>
        <Loaded query={search}>{(own) => <GazeMap row={row} search={own} controls={maps} captions={false} />}</Loaded>
      </div>
      <Loaded query={scene}>{(loaded) => <GraphCanvas scene={loaded} stage="sparse" controls={graphs} />}</Loaded>
      {search.data && row.drilling_index !== null && <DepthPlot search={search.data} height={170} color={color} />}
    </Stack>
  );
}

function Columns({ columns, first }: { columns: Column[]; first: Search }) {
  const [maps, graphs] = [useMapControls(first, true), useGraphControls(0.5)];
  return (
    <>
      <Group justify="space-between" mb="md">
        <Group gap="sm">
          <MapChoices controls={maps} />
        </Group>
        <RatioSlider controls={graphs} />
      </Group>
      <div className={classes.columns}>
        {columns.map((column) => (
          <ReaderColumn key={column.row.id} {...column} maps={maps} graphs={graphs} />
        ))}
      </div>
      <Text size="sm" fw={600} mt="xl" mb="xs">
        What each reader's sparse graph keeps
      </Text>
      <ScopedMeasures scopes={columns} />
    </>
  );
}

function Study({ rows, readers }: { rows: Attention[]; readers: Schemas["ComparedReader"][] }) {
  const columns = readers.flatMap((reader, index) =>
    rows
      .filter((row) => row.reader === reader.reader && row.reader_name === reader.reader_name)
      .filter((row) => row.simulated === reader.simulated && (row.gaze_source === "pointer") === reader.pointer)
      .map((row, again) => ({ row, color: colorOf(index), name: row.reader_name + (again ? ` (${again + 1})` : "") })),
  );
  const first = useSearch(rows[0]);
  return <Loaded query={first}>{(search) => <Columns columns={columns} first={search} />}</Loaded>;
}

/** Everyone who read one study, in a column each. */
export function SideBySide({ studies, readers }: Schemas["ReaderComparison"]) {
  const [chosen, choose] = useState<string | null>(null);
  const study = (studies.find(({ id }) => id === chosen) ?? studies[0]).id;
  const list = useAttentionList({ study });
  return (
    <Panel
      title="Side by side"
      description="The images scroll together, and the graphs turn together."
      controls={
        <Select
          searchable
          size="xs"
          w={240}
          aria-label="Study"
          data={studies.map(({ id, name, readings }) => ({ value: id, label: `${name} · ${readings} readings` }))}
          value={study}
          onChange={choose}
        />
      }
    >
      <Loaded query={list}>
        {(rows) => <Study key={study} rows={rows.filter((row) => row.dwell)} readers={readers} />}
      </Loaded>
    </Panel>
  );
}
