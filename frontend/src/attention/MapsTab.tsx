import { ActionIcon, Table, Text, Tooltip, UnstyledButton } from "@mantine/core";
import { IconPlayerPlay } from "@tabler/icons-react";
import { Link } from "react-router";
import { formatDuration, formatPercent } from "../shell/format";
import { useProject } from "../shell/session";
import classes from "./attention.module.css";
import { GazeMap, MapChoices, useMapControls } from "./GazeMap";
import { Panel } from "./Panel";
import { type Attention, attentionUrl, type Search } from "./queries";

export function MapsTab({ row, search }: { row: Attention; search: Search }) {
  const { id, href } = useProject();
  const controls = useMapControls(search);
  const { layer, place, setPlace, deep } = controls;
  const { regions, series: shown } = search;
  const slice = controls.summed ? undefined : controls.view.data?.slice;
  const map = (background: boolean) =>
    attentionUrl(id, `${row.id}/map`, { layer, series: place.series, slice, background });
  return (
    <div className={classes.maps}>
      <Panel
        title="Gaze on the images"
        description={controls.about}
        controls={<MapChoices controls={controls} />}
        downloads={{ "On the image (PNG)": map(true), "The layer alone (PNG)": map(false) }}
      >
        <div className={classes.image}>
          <GazeMap row={row} search={search} controls={controls} />
        </div>
      </Panel>
      <Panel
        title="Regions of interest"
        description="Ranked by attention."
        downloads={{ "Regions (CSV)": attentionUrl(id, `${row.id}/download`, { file: "regions.csv" }) }}
      >
        <Table highlightOnHover horizontalSpacing="xs" verticalSpacing={6}>
          <Table.Thead>
            <Table.Tr>
              {["Region", "Dwell", "Share", ""].map((column) => (
                <Table.Th key={column}>{column}</Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {regions.map((region, rank) => (
              <Table.Tr
                key={region.start}
                bg={deep && region.series === place.series && region.slice === place.slice ? "dark.5" : undefined}
              >
                <Table.Td>
                  <UnstyledButton w="100%" fz="sm" onClick={() => setPlace(region)}>
                    <b>{rank + 1}</b>
                    <Text span size="xs" c="dimmed" ml="xs">
                      {shown.length > 1 && `${shown.find((one) => one.series === region.series)?.name.split(" ")[0]}, `}
                      {(deep || shown.length > 1) && `slice ${region.slice + 1}`}
                    </Text>
                  </UnstyledButton>
                </Table.Td>
                <Table.Td>{formatDuration(region.dwell)}</Table.Td>
                <Table.Td>{formatPercent(region.share)}</Table.Td>
                <Table.Td w={36}>
                  <Tooltip label="Replay the longest visit">
                    <ActionIcon
                      component={Link}
                      to={href(`readings/${row.reading}/replay?t=${region.start.toFixed(2)}`)}
                      size="sm"
                      aria-label={`Replay region ${rank + 1}`}
                    >
                      <IconPlayerPlay size={14} />
                    </ActionIcon>
                  </Tooltip>
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Panel>
    </div>
  );
}
