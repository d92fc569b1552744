import { Alert, Button, Group, Text } from "@mantine/core";
import { IconEyeOff, IconUserQuestion } from "@tabler/icons-react";
import { Link } from "react-router";
import { formatCount } from "../shell/format";
import { useProject } from "../shell/session";
import { useStudySummary } from "./queries";

/** What a project's studies need from a person: held images to look at, and patients to name. */
export function Notices() {
  const { isAdmin, href } = useProject();
  const summary = useStudySummary().data;
  const notice = (text: string, action: string, page: string) => (
    <Group wrap="nowrap" justify="space-between">
      <Text size="sm">{text}</Text>
      <Button component={Link} to={href(page)} size="compact-xs" variant="default" flex="none">
        {action}
      </Button>
    </Group>
  );
  return (
    <>
      {isAdmin && summary && summary.held_series > 0 && (
        <Alert color="yellow" icon={<IconEyeOff size={18} />} mb="sm" py="sm">
          {notice(
            `${formatCount(summary.held_series, "series", "series")} may show a patient's name in the pixels. Only admins can see held images.`,
            "Check them",
            "studies/held",
          )}
        </Alert>
      )}
      {summary?.warning && (
        <Alert color="gray" icon={<IconUserQuestion size={18} />} mb="sm" py="sm">
          {notice(summary.warning, "Show them", "studies?patient=unknown")}
        </Alert>
      )}
    </>
  );
}
