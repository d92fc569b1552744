import { Select, SimpleGrid, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useProject } from "../shell/session";
import { Loaded } from "../shell/states";
import { MARK_COLORS } from "../shell/theme";
import { MeasurePlots } from "./charts/MeasurePlots";
import { keptEdges } from "./drawGraph";
import { GraphCanvas, RatioSlider, useGraphControls } from "./GraphCanvas";
import { Panel } from "./Panel";
import { type Attention, attentionUrl, measuresQuery, type Scene, type Search, useScene } from "./queries";

const ALL = "all";

function Connection({ scene, ratio }: { scene: Scene; ratio: number }) {
  if (keptEdges(scene, ratio) >= scene.connected_from) return null;
  return (
    <Text size="xs" c="dimmed" mt="xs" ta="right">
      Too few edges to join every node: that takes {scene.connected_from.toLocaleString("en")}, an edge ratio of{" "}
      {(Math.ceil((100 * scene.connected_from) / scene.edges.length) / 100).toFixed(2)}.
    </Text>
  );
}

export function GraphsTab({ row, search }: { row: Attention; search: Search }) {
  const { id } = useProject();
  // The slider starts at its first step where the graph can hold together.
  const joining = Math.ceil((20 * (row.node_count - 1)) / Math.max(1, row.edge_count)) / 20;
  const controls = useGraphControls(Math.min(1, Math.max(0.2, joining)));
  const [scope, setScope] = useState(ALL);
  const series = scope === ALL ? undefined : scope;
  const scene = useScene(row, series);
  const measures = useQuery(measuresQuery(id, row, series));
  const file = (file: string) => attentionUrl(id, `${row.id}/download`, { file, series, edge_ratio: controls.ratio });
  const scopes = search.series.filter((one) => one.dwell).map((one) => ({ value: one.series, label: one.name }));
  return (
    <Stack>
      <Panel
        title="Attention graph"
        description="A node's size is its attention; regions of interest are numbered. Drag to turn."
        controls={
          <>
            {scopes.length > 1 && (
              <Select
                size="xs"
                aria-label="Series"
                data={[{ value: ALL, label: "All series" }, ...scopes]}
                value={scope}
                onChange={(value) => setScope(value ?? ALL)}
              />
            )}
            <RatioSlider controls={controls} />
          </>
        }
        downloads={{
          "Picture (PNG)": file("graph.png"),
          "Sparse graph (GraphML)": file("graph.graphml"),
          "Sparse graph (JSON)": file("graph.json"),
          "Nodes (CSV)": file("nodes.csv"),
          "Edges (CSV)": file("edges.csv"),
        }}
      >
        <Loaded query={scene}>
          {(loaded) => (
            <>
              <SimpleGrid cols={{ base: 1, sm: 3 }} spacing="xs">
                {(["dense", "clustered", "sparse"] as const).map((stage) => (
                  <GraphCanvas key={stage} scene={loaded} stage={stage} controls={controls} />
                ))}
              </SimpleGrid>
              <Connection scene={loaded} ratio={controls.ratio} />
            </>
          )}
        </Loaded>
      </Panel>
      <Panel
        title="What the sparse graph keeps"
        description="Against the clustered graph. The diameter ratio is 0 while the sparse graph is in pieces."
        downloads={{ "Plots (PNG)": file("measures.png"), "Values (CSV)": file("measures.csv") }}
      >
        <Loaded query={measures}>
          {({ attention, uniform }) => (
            <MeasurePlots
              ratio={controls.ratio}
              curves={[
                { name: "Edges kept by attention", color: MARK_COLORS.gaze, points: attention },
                { name: "Edges removed uniformly at random", color: "#8e99a8", points: uniform, dashed: true },
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </Stack>
  );
}
