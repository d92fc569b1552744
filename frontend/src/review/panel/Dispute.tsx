import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "../../api/client";
import { useProject } from "../../shell/session";
import { pointOf } from "../annotations";
import { VERDICT_COLORS, verdictsQuery } from "../image/evidence";
import type { Run } from "../image/runs";
import type { Change, Item } from "../queue/item";

function adopting(verdict: Schemas["Verdict"]): Change {
  if (verdict.status === "rejected") return { status: "rejected" };
  const point = pointOf(verdict);
  const shape = verdict.outline?.has_mask === false ? { box: verdict.outline } : { runs: verdict.runs as Run[] };
  return { status: "accepted", finding: verdict.finding, point: point && { ...point, slice: verdict.slice }, ...shape };
}

export function Dispute({ item, change }: { item: Item; change: (change: Change) => void }) {
  const { data: verdicts } = useQuery(verdictsQuery(useProject().id, item));
  if (item.dispute === "readers") {
    return <Alert color="gray">Another reader of this study did not report this.</Alert>;
  }
  return (
    <Alert color="gray" title="The reviewers disagreed">
      <Stack gap={6}>
        {verdicts?.map((verdict, index) => (
          <Group key={verdict.reviewer.id} wrap="nowrap" gap="xs">
            <Text size="sm" flex={1}>
              <Text span inherit c={VERDICT_COLORS[index]}>
                {verdict.reviewer.name}
              </Text>{" "}
              {verdict.status === "accepted" ? `accepted it as ${verdict.finding}` : "rejected it"}
              {verdict.comments.length > 0 && `: “${verdict.comments.join(" ")}”`}
            </Text>
            <Button size="compact-xs" variant="default" onClick={() => change(adopting(verdict))}>
              Agree
            </Button>
          </Group>
        ))}
      </Stack>
    </Alert>
  );
}
