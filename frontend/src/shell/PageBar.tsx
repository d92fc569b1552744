import { ActionIcon, Box, Group, Text, Title, Tooltip } from "@mantine/core";
import { IconArrowLeft } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

interface Props {
  title: ReactNode;
  description?: ReactNode;
  back?: { to: string; label: string };
  children?: ReactNode;
}

/** The slim header of a page that is filled by images. */
export function PageBar({ title, description, back, children }: Props) {
  return (
    <Group
      component="header"
      gap="xs"
      px="xs"
      py={6}
      mih={53}
      style={{ borderBottom: "1px solid var(--mantine-color-dark-5)" }}
    >
      {back && (
        <Tooltip label={back.label}>
          <ActionIcon component={Link} to={back.to} size={32} aria-label={`Back to ${back.label}`}>
            <IconArrowLeft size={18} stroke={1.6} />
          </ActionIcon>
        </Tooltip>
      )}
      <Box flex={1} miw={140}>
        <Title order={1} size="h3" lineClamp={1}>
          {title}
        </Title>
        <Text size="xs" c="dimmed" truncate>
          {description}
        </Text>
      </Box>
      {children}
    </Group>
  );
}
