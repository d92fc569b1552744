import { ActionIcon, Divider, Group, Slider, Switch, Text, Tooltip } from "@mantine/core";
import {
  type Icon,
  IconBrush,
  IconCopy,
  IconEraser,
  IconEye,
  IconFocus2,
  IconSquare,
  IconSquareOff,
} from "@tabler/icons-react";
import { useShortcuts } from "../../shell/shortcuts";
import classes from "../review.module.css";
import type { Pen } from "./Drawing";

const RADII_MM = [0.25, 0.5, 1, 2, 3, 5, 8, 12, 20, 30];

interface Action {
  keys: string;
  label: string;
  Glyph: Icon;
  run: (() => void) | undefined;
  on?: boolean;
}

interface Props {
  pen: Pen;
  setPen: (pen: Pen) => void;
  gazeShown: boolean;
  toggleGaze: () => void;
  /** Each is left out while it does not apply. */
  copyMask?: () => void;
  removeShape?: () => void;
}

export function PenBar({ pen, setPen, gazeShown, toggleGaze, copyMask, removeShape }: Props) {
  const using = (tool: Pen["tool"]) => ({ run: () => setPen({ ...pen, tool }), on: pen.tool === tool });
  const actions: Action[] = [
    { keys: "m", label: "Move the point by a click", Glyph: IconFocus2, ...using("point") },
    { keys: "b", label: "Draw a box; on another slice, extend it", Glyph: IconSquare, ...using("box") },
    { keys: "d", label: "Paint the mask", Glyph: IconBrush, ...using("brush") },
    { keys: "e", label: "Erase from the mask", Glyph: IconEraser, ...using("eraser") },
    { keys: "o", label: "Copy the nearest slice's mask here", Glyph: IconCopy, run: copyMask },
    { keys: "Delete", label: "Remove the box or mask", Glyph: IconSquareOff, run: removeShape },
    { keys: "g", label: "Show the gaze", Glyph: IconEye, run: toggleGaze, on: gazeShown },
  ];
  const size = RADII_MM.indexOf(pen.radiusMm);
  const resize = (to: number) => setPen({ ...pen, radiusMm: RADII_MM[to] ?? pen.radiusMm });
  useShortcuts("Drawing", [
    ...actions.map(({ keys, label, run }) => ({ keys, label, run: () => run?.() })),
    { keys: ",", label: "Smaller brush", run: () => resize(size - 1), repeats: true },
    { keys: ".", label: "Larger brush", run: () => resize(size + 1), repeats: true },
  ]);
  return (
    <Group gap={4} wrap="nowrap" className={classes.penBar}>
      {actions.map(({ keys, label, Glyph, run, on }) => (
        <Tooltip key={keys} label={`${label} (${keys.length === 1 ? keys.toUpperCase() : keys})`}>
          <ActionIcon
            size={30}
            aria-label={label}
            aria-pressed={on}
            disabled={!run}
            {...(on && { variant: "light", color: "accent" })}
            onMouseDown={(event) => event.preventDefault()}
            onClick={run}
          >
            <Glyph size={18} stroke={1.6} />
          </ActionIcon>
        </Tooltip>
      ))}
      {(pen.tool === "brush" || pen.tool === "eraser") && (
        <>
          <Divider orientation="vertical" mx={6} />
          <Slider
            w={110}
            size="xs"
            max={RADII_MM.length - 1}
            value={size}
            onChange={resize}
            label={null}
            thumbLabel="Brush size"
          />
          <Text size="xs" c="dimmed" w={52} ml={4}>
            {2 * pen.radiusMm} mm
          </Text>
          <Switch
            size="xs"
            label="Through slices"
            checked={pen.ball}
            onChange={() => setPen({ ...pen, ball: !pen.ball })}
          />
        </>
      )}
    </Group>
  );
}
