// What the room's bars show.

import { ActionIcon, Button, Group, Text, Tooltip, UnstyledButton } from "@mantine/core";
import { useFullscreenDocument } from "@mantine/hooks";
import { IconAlertTriangle, IconDeviceDesktopPlus, IconMaximize, IconMinimize } from "@tabler/icons-react";
import type { MouseEvent } from "react";
import { useProject } from "../../shell/session";
import { showShortcuts } from "../../shell/shortcuts";
import { MOST_SCREENS, type Report } from "../capture/windows";
import classes from "../room.module.css";

const keepFocus = (event: MouseEvent) => event.preventDefault();

/** It neither blinks nor counts: anything that moves would draw the eye. */
export function RecordingSign({ on }: { on: boolean }) {
  return (
    <span className={classes.sign} data-on={on || undefined} role="status" aria-label="Recording state">
      {on ? "Recording" : "Not recording"}
    </span>
  );
}

/** Its height is fixed, so that a warning never shifts the images. */
export function StatusLine({ source, warnings }: { source: string; warnings: string[] }) {
  return (
    <Group component="footer" className={classes.statusLine} wrap="nowrap">
      <Group flex={1} miw={0} wrap="nowrap" gap={6} c="yellow.3" role="status" aria-label="Warnings">
        {warnings.length > 0 && <IconAlertTriangle size={14} style={{ flex: "none" }} />}
        <Text size="xs" truncate>
          {warnings.map((warning) => `${warning}.`).join(" ")}
        </Text>
      </Group>
      <Text size="xs" c="dimmed">
        {source}
      </Text>
      <UnstyledButton fz="xs" c="dimmed" onMouseDown={keepFocus} onClick={showShortcuts}>
        ? Keys
      </UnstyledButton>
    </Group>
  );
}

export function FullScreenButton() {
  const { fullscreen, toggle } = useFullscreenDocument();
  const [label, Glyph] = fullscreen ? ["Leave full screen", IconMinimize] : ["Full screen", IconMaximize];
  return (
    <Tooltip label={label}>
      <ActionIcon size={32} aria-label={label} onMouseDown={keepFocus} onClick={toggle}>
        <Glyph size={18} stroke={1.6} />
      </ActionIcon>
    </Tooltip>
  );
}

export function AnotherWindow({ others, labelled }: { others: Report[]; labelled?: boolean }) {
  const { href } = useProject();
  let screen = 1;
  while (others.some((other) => other.screen === screen)) screen++;
  const label = "Open a window for another monitor";
  const pressing = {
    disabled: screen >= MOST_SCREENS,
    onMouseDown: keepFocus,
    onClick: () => open(href(`room/screens/${screen + 1}`), `gazemark-screen-${screen}`, "popup,width=1280,height=860"),
  };
  const icon = <IconDeviceDesktopPlus size={18} stroke={1.6} />;
  if (labelled) {
    return (
      <Button size="xs" variant="default" leftSection={icon} {...pressing}>
        {label}
      </Button>
    );
  }
  return (
    <Tooltip label={label}>
      <ActionIcon size={32} aria-label={label} {...pressing}>
        {icon}
      </ActionIcon>
    </Tooltip>
  );
}
