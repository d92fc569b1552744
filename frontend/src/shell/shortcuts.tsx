import { Box, Group, Kbd, Modal, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { type RefObject, useEffect, useRef, useState } from "react";

export interface Shortcut {
  /** Values of `KeyboardEvent.key`, any of which runs it: "a", "ArrowUp", "Space", "Shift+Enter", "Mod+z". */
  keys: string | string[];
  label: string;
  run: (event: KeyboardEvent) => void;
  /** Whether holding the key repeats it. Off by default, so that a held key makes one decision. */
  repeats?: boolean;
}

interface ShortcutGroup {
  title: string;
  shortcuts: RefObject<Shortcut[]>;
}

const groups = new Set<ShortcutGroup>();
const SHOW = "gazemark:shortcuts";
const SYMBOLS: Record<string, string> = {
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  PageUp: "Page Up",
  PageDown: "Page Down",
  Escape: "Esc",
  Mod: navigator.platform.startsWith("Mac") ? "⌘" : "Ctrl",
};

/** Binds keys while the component is mounted, and lists them under `title` in the `?` overlay. */
export function useShortcuts(title: string, shortcuts: Shortcut[], enabled = true) {
  const latest = useRef(shortcuts);
  latest.current = shortcuts;
  useEffect(() => {
    if (!enabled) return;
    const group = { title, shortcuts: latest };
    groups.add(group);
    return () => void groups.delete(group);
  }, [title, enabled]);
}

export function showShortcuts() {
  window.dispatchEvent(new Event(SHOW));
}

function pressed(event: KeyboardEvent): string {
  const key = event.key === " " ? "Space" : event.key;
  // Shift is already part of a symbol such as "?", wherever the layout has it.
  const shift = event.shiftKey && /^[a-z]/i.test(key);
  const modifiers = [(event.ctrlKey || event.metaKey) && "Mod", event.altKey && "Alt", shift && "Shift"];
  return [...modifiers.filter(Boolean), key].join("+").toLowerCase();
}

/** Whether the focused control has its own use for this key. */
function belongsToControl({ target, key }: KeyboardEvent): boolean {
  const within = (selector: string) => target instanceof Element && target.closest(selector) !== null;
  if (within("input:not([type=checkbox], [type=radio]), textarea, select, [role=dialog], [role=menu]")) return true;
  if (key.startsWith("Arrow")) return within("[role=slider], [role=tab]");
  if (key === "Enter") return within("a, button, input");
  return key === " " && within("button, input");
}

function KeyCaps({ keys }: { keys: string }) {
  return (
    <Group gap={2} wrap="nowrap">
      {keys.split(/\+(?=.)/).map((key) => (
        <Kbd key={key} size="xs">
          {SYMBOLS[key] ?? (key.length === 1 ? key.toUpperCase() : key)}
        </Kbd>
      ))}
    </Group>
  );
}

/** Listens for every bound key, and shows them all on `?`. */
export function Shortcuts() {
  const [listed, setListed] = useState<ShortcutGroup[]>([]);
  const [opened, setOpened] = useState(false);
  useShortcuts("Everywhere", [{ keys: "?", label: "Show these shortcuts", run: showShortcuts }]);
  useWindowEvent(SHOW, () => {
    setListed([...groups].reverse());
    setOpened(true);
  });
  useWindowEvent("keydown", (event) => {
    if (event.defaultPrevented || belongsToControl(event)) return;
    const shortcut = [...groups]
      .flatMap((group) => group.shortcuts.current)
      .findLast(({ keys }) => [keys].flat().some((key) => key.toLowerCase() === pressed(event)));
    if (!shortcut) return;
    event.preventDefault();
    if (shortcut.repeats || !event.repeat) shortcut.run(event);
  });
  return (
    <Modal opened={opened} onClose={() => setOpened(false)} title="Keyboard shortcuts" size="xl">
      <Box style={{ columns: "280px", columnGap: 40 }}>
        {listed.map(({ title, shortcuts }) => (
          <Box key={title} pb="md" style={{ breakInside: "avoid" }}>
            <Text size="xs" fw={600} c="dimmed" mb={4}>
              {title}
            </Text>
            {shortcuts.current.map(({ keys, label }) => (
              <Group key={label} gap={6} py={3} wrap="nowrap">
                <Text size="sm" flex={1}>
                  {label}
                </Text>
                {[keys].flat().map((key) => (
                  <KeyCaps key={key} keys={key} />
                ))}
              </Group>
            ))}
          </Box>
        ))}
      </Box>
    </Modal>
  );
}
