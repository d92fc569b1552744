import { ActionIcon, Button, Divider, Group, Kbd, Menu, Text, Tooltip } from "@mantine/core";
import {
  type Icon,
  IconArrowsMove,
  IconBrightnessUp,
  IconChevronDown,
  IconCircleHalf2,
  IconCrosshair,
  IconFlipHorizontal,
  IconFlipVertical,
  IconLayoutColumns,
  IconLayoutGrid,
  IconLink,
  IconRotateClockwise2,
  IconSquare,
  IconStack2,
  IconZoomIn,
  IconZoomReset,
} from "@tabler/icons-react";
import { type Shortcut, useShortcuts } from "../shell/shortcuts";
import { formatValue } from "./Captions";
import type { Tool } from "./gestures";
import { presetsFor } from "./presets";
import type { Series } from "./series";
import type { Layout, Viewer } from "./useViewer";
import { atSlice, flipped, magnified, reset, turned, type ViewChange } from "./view";

interface Command extends Shortcut {
  keys: string;
  run: () => void;
  icon: Icon;
  pressed?: boolean;
}

function commandsOf(viewer: Viewer, series?: Series[]): Command[][] {
  const tool = (name: Tool, keys: string, label: string, icon: Icon) => {
    return { keys, label, icon, pressed: viewer.tool === name, run: () => viewer.setTool(name) };
  };
  const edit = (change: ViewChange, keys: string, label: string, icon: Icon) => {
    return { keys, label, icon, run: () => viewer.change(change) };
  };
  const layout = (count: Layout, keys: string, label: string, icon: Icon) => {
    return { keys, label, icon, pressed: viewer.layout === count, run: () => viewer.setLayout(count, series) };
  };
  const tools = [
    tool("window", "w", "Drag to window", IconBrightnessUp),
    tool("pan", "p", "Drag to pan", IconArrowsMove),
    tool("zoom", "z", "Drag to zoom", IconZoomIn),
    tool("scroll", "s", "Drag to scroll", IconStack2),
  ];
  const edits = [
    edit((view) => flipped(view, "horizontal"), "h", "Flip left and right", IconFlipHorizontal),
    edit((view) => flipped(view, "vertical"), "v", "Flip up and down", IconFlipVertical),
    edit(turned, "t", "Turn clockwise", IconRotateClockwise2),
    edit((view) => ({ ...view, invert: !view.invert }), "i", "Invert", IconCircleHalf2),
    edit(reset, "0", "Reset the view", IconZoomReset),
  ];
  if (!series) return [tools, edits];
  const toggleLink = () => viewer.setLinked(!viewer.linked);
  const layouts = [
    layout(1, "Shift+q", "One viewport", IconSquare),
    layout(2, "Shift+w", "Two viewports", IconLayoutColumns),
    layout(4, "Shift+e", "Four viewports", IconLayoutGrid),
    { keys: "l", label: "Link by patient position", icon: IconLink, pressed: viewer.linked, run: toggleLink },
  ];
  return [[...tools, tool("point", "x", "Find a point in every viewport", IconCrosshair)], edits, layouts];
}

function useViewerKeys(viewer: Viewer, [tools, edits, layouts = []]: Command[][]) {
  const held = (keys: string | string[], label: string, change: ViewChange) => {
    return { keys, label, repeats: true, run: () => viewer.change(change) };
  };
  const scroll = (keys: string, label: string, step: number) => held(keys, label, (v) => atSlice(v, v.slice + step));
  const presets = viewer.view ? presetsFor(viewer.view.series) : [];
  useShortcuts("Move through the images", [
    scroll("ArrowUp", "Previous slice", -1),
    scroll("ArrowDown", "Next slice", 1),
    scroll("PageUp", "Ten slices back", -10),
    scroll("PageDown", "Ten slices on", 10),
    scroll("Home", "First slice", -Infinity),
    scroll("End", "Last slice", Infinity),
    held(["+", "="], "Zoom in", (view) => magnified(view, 1.25)),
    held("-", "Zoom out", (view) => magnified(view, 0.8)),
  ]);
  useShortcuts("Mouse tools", tools);
  useShortcuts("View", [...edits, ...layouts]);
  useShortcuts(
    "Window",
    presets.map(({ name, ...window }, index) => ({
      keys: String(index + 1),
      label: name,
      run: () => viewer.change((view) => ({ ...view, window })),
    })),
  );
}

function PresetMenu({ viewer }: { viewer: Viewer }) {
  const presets = viewer.view ? presetsFor(viewer.view.series) : [];
  const now = viewer.view?.window;
  const chosen = presets.find(({ center, width }) => center === now?.center && width === now.width);
  return (
    <Menu position="bottom-start" width={240} returnFocus={false}>
      <Menu.Target>
        <Button
          variant="subtle"
          color="gray"
          size="xs"
          w={132}
          justify="space-between"
          aria-label="Window preset"
          disabled={!now}
          rightSection={<IconChevronDown size={14} />}
        >
          {chosen?.name ?? (now ? "Custom" : "Default")}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {presets.map(({ name, ...window }, index) => (
          <Menu.Item
            key={name}
            leftSection={<Kbd size="xs">{index + 1}</Kbd>}
            rightSection={
              <Text size="xs" c="dimmed">
                {formatValue(window.width)} / {formatValue(window.center)}
              </Text>
            }
            onClick={() => viewer.change((view) => ({ ...view, window }))}
          >
            {name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

/** The viewer's buttons and their keys. Given the study's `series`, it also offers layouts and linking. */
export function ViewerToolbar({ viewer, series }: { viewer: Viewer; series?: Series[] }) {
  const groups = commandsOf(viewer, series);
  useViewerKeys(viewer, groups);
  return (
    // A click leaves the focus where it was, so that Space and Enter stay with the page.
    <Group gap={2} role="toolbar" aria-label="Viewer" onMouseDown={(event) => event.preventDefault()}>
      <PresetMenu viewer={viewer} />
      {groups.map((commands) => (
        <Group key={commands[0].label} gap={2} wrap="nowrap">
          <Divider orientation="vertical" mx={6} my={6} />
          {commands.map(({ keys, label, icon: Glyph, pressed, run }) => (
            <Tooltip key={label} label={`${label} (${keys.replace(/.$/, (key) => key.toUpperCase())})`}>
              <ActionIcon
                size={32}
                aria-label={label}
                aria-pressed={pressed}
                {...(pressed && { variant: "light", color: "accent" })}
                onClick={run}
              >
                <Glyph size={18} stroke={1.6} />
              </ActionIcon>
            </Tooltip>
          ))}
        </Group>
      ))}
    </Group>
  );
}
