import { Button, Card, Code, Group, Stack, Text, Title } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { Copyable } from "../shell/Copyable";
import { finishedMapping, type GazeSummary, type Question } from "./preview";

function jsonLink(content: object): string {
  return `data:application/json,${encodeURIComponent(`${JSON.stringify(content, null, 2)}\n`)}`;
}

/** Shells differ in their quoting, so a name that would need more than quotation marks is left for the user to type. */
function argument(text: string, standIn: string): string {
  if (/^\w[\w.-]*$/.test(text)) return text;
  return /^\w[\w .,:-]*$/.test(text) ? `"${text}"` : standIn;
}

/** The same settings, for a recording folder and for the command line. */
export function UseIt({ name, gaze, asked }: { name: string; gaze: GazeSummary; asked: Question }) {
  const { screen, part } = asked;
  const mapping = asked.mapping && finishedMapping(asked.mapping);
  const manifest = {
    version: 1,
    gaze: name,
    screen,
    part: part || undefined,
    mapping,
    displays: gaze.stimuli.length ? undefined : "displays.csv",
    audio: "dictation.wav",
    audio_start: gaze.start,
  };
  const command = [
    `gazemark gaze convert ${argument(name, "FILE")} --out samples.csv --screen ${screen.width_px}x${screen.height_px}`,
    ["mm", "degrees"].includes(asked.mapping?.unit ?? "") &&
      `--width-mm ${screen.width_mm} --distance-mm ${screen.distance_mm}`,
    mapping && "--mapping mapping.json",
    part && `--part ${argument(part, "NAME")}`,
  ];
  const download = (file: string, content: object, variant: string) => (
    <Button
      component="a"
      href={jsonLink(content)}
      download={file}
      variant={variant}
      leftSection={<IconDownload size={16} />}
    >
      {file}
    </Button>
  );
  return (
    <Card>
      <Stack gap="xs">
        <Group gap="xs">
          <Title order={3} mr="auto">
            Use these settings
          </Title>
          {mapping && download("mapping.json", mapping, "default")}
          {download("recording.json", manifest, "filled")}
        </Group>
        <Text size="sm" c="dimmed">
          To import the reading, put <Code>recording.json</Code> in a folder with this file, the images
          {gaze.stimuli.length ? "" : ", the displays"} and the dictation. It assumes that the dictation began with the
          first sample, at {gaze.start.toFixed(3)} s on the tracker's clock; if not, change <Code>audio_start</Code>. To
          convert the file alone:
        </Text>
        <Copyable text={command.filter(Boolean).join(" ")} />
      </Stack>
    </Card>
  );
}
