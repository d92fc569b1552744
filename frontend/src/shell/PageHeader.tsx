import { Anchor, Box, Group, Text, Title } from "@mantine/core";
import { IconChevronLeft } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

interface Props {
  title: ReactNode;
  description?: ReactNode;
  back?: { to: string; label: string };
  /** Buttons, shown at the right. */
  children?: ReactNode;
}

export function PageHeader({ title, description, back, children }: Props) {
  return (
    <Group component="header" justify="space-between" align="flex-end" mb="lg">
      <Box flex={1} miw={280}>
        {back && (
          <Anchor component={Link} to={back.to} size="xs" c="dimmed">
            <Group gap={2} ml={-4} mb={4}>
              <IconChevronLeft size={14} /> {back.label}
            </Group>
          </Anchor>
        )}
        <Title order={1}>{title}</Title>
        {description && (
          <Text component="div" c="dimmed" size="sm" mt={4} maw={720}>
            {description}
          </Text>
        )}
      </Box>
      <Group gap="xs">{children}</Group>
    </Group>
  );
}
