import { Box, Button, Card, Group, Menu, Text, Title } from "@mantine/core";
import { IconChevronDown, IconDownload } from "@tabler/icons-react";
import type { ReactNode } from "react";

interface PanelProps {
  title: string;
  description?: ReactNode;
  controls?: ReactNode;
  /** Addresses by their labels. */
  downloads?: Record<string, string>;
  children: ReactNode;
}

export function Panel({ title, description, controls, downloads, children }: PanelProps) {
  return (
    <Card component="section" aria-label={title}>
      <Group justify="space-between" align="flex-start" mb="md">
        <Box flex={1} miw={150}>
          <Title order={3}>{title}</Title>
          <Text size="xs" c="dimmed" mt={2} maw={760}>
            {description}
          </Text>
        </Box>
        <Group gap="sm">
          {controls}
          {downloads && <Downloads files={downloads} />}
        </Group>
      </Group>
      {children}
    </Card>
  );
}

function Downloads({ files }: { files: Record<string, string> }) {
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button
          variant="default"
          size="xs"
          leftSection={<IconDownload size={14} />}
          rightSection={<IconChevronDown size={12} />}
        >
          Download
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.entries(files).map(([label, href]) => (
          <Menu.Item key={label} component="a" href={href} download>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
