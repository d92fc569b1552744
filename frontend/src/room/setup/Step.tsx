import { Box, Group, Stack, ThemeIcon, Title } from "@mantine/core";
import { type Icon, IconCheck } from "@tabler/icons-react";
import type { ReactNode } from "react";
import classes from "../room.module.css";

interface Props {
  title: string;
  icon: Icon;
  done: boolean;
  /** At the right of the title. */
  aside?: ReactNode;
  children?: ReactNode;
}

/** One thing to have in order before recording. */
export function Step({ title, icon: Glyph, done, aside, children }: Props) {
  return (
    <Box component="section" aria-label={title} className={classes.step} data-done={done || undefined}>
      <ThemeIcon size={30} radius="xl" variant="light" color={done ? "teal" : "gray"}>
        {done ? <IconCheck size={17} /> : <Glyph size={17} stroke={1.6} />}
      </ThemeIcon>
      <Stack gap={8} flex={1} miw={0}>
        <Group justify="space-between" mih={30} wrap="nowrap">
          <Title order={2} size="h3">
            {title}
          </Title>
          {aside}
        </Group>
        {children}
      </Stack>
    </Box>
  );
}
