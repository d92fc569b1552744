import { Anchor, Box, Button, Card, Group, Progress, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { IconClipboardList, IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api } from "../../api/client";
import { allPages } from "../../api/queries";
import { Confirm } from "../../shell/Confirm";
import { formatAgo, formatCount } from "../../shell/format";
import { PageHeader } from "../../shell/PageHeader";
import { useProject } from "../../shell/session";
import { EmptyState, Loaded } from "../../shell/states";
import { ASSIGNMENTS } from "../queries";
import { AssignmentTable } from "./AssignmentTable";
import { NewWorklist } from "./NewWorklist";
import { REFRESH_MS, refreshWorklists, useWorklists, WORKLISTS, type Worklist } from "./worklists";

function ReadingNow() {
  const { id, path } = useProject();
  const { data: assignments } = useQuery({
    queryKey: [id, "assignments", "recording"],
    queryFn: () => allPages(api.GET(ASSIGNMENTS, { params: { path, query: { state: ["recording"] } } })),
    refetchInterval: REFRESH_MS,
  });
  if (!assignments?.length) return null;
  return (
    <Box component="section" aria-label="Reading now" mb="xl">
      <Title order={2} size="h3" mb="xs">
        Reading now
      </Title>
      <AssignmentTable assignments={assignments} />
    </Box>
  );
}

function WorklistCard({ worklist }: { worklist: Worklist }) {
  const { id, path } = useProject();
  const [withdrawing, setWithdrawing] = useState(false);
  const withdraw = () =>
    api
      .DELETE(`${WORKLISTS}{id}/`, { params: { path: { ...path, id: worklist.id } } })
      .then(() => refreshWorklists(id));
  return (
    <Card component="section" aria-label={worklist.name}>
      <Group justify="space-between" align="flex-start" wrap="nowrap">
        <Box miw={0}>
          <Anchor component={Link} to={worklist.id} fw={600} c="inherit">
            {worklist.name}
          </Anchor>
          <Text size="xs" c="dimmed">
            {worklist.ended.toLocaleString("en")} of {formatCount(worklist.assigned, "reading")} finished ·{" "}
            {worklist.shuffled ? "shuffled" : "fixed order"} · assigned {formatAgo(worklist.created_at)}
          </Text>
        </Box>
        <Button size="xs" variant="subtle" color="red" flex="none" onClick={() => setWithdrawing(true)}>
          Withdraw
        </Button>
      </Group>
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }} spacing="xl" verticalSpacing="sm" mt="md">
        {worklist.readers.map(({ id, name, assigned, ended }) => (
          <div key={id}>
            <Group justify="space-between" wrap="nowrap" mb={4}>
              <Text size="sm" truncate>
                {name}
              </Text>
              <Text size="xs" c="dimmed" flex="none">
                {ended} of {assigned}
              </Text>
            </Group>
            <Progress size="sm" color="accent.5" value={(100 * ended) / assigned} aria-label={name} />
          </div>
        ))}
      </SimpleGrid>
      {withdrawing && (
        <Confirm
          title={`Withdraw “${worklist.name}”?`}
          action="Withdraw"
          onConfirm={withdraw}
          onClose={() => setWithdrawing(false)}
        >
          Its studies leave the readers' worklists. Readings that were made, and their labels, stay.
        </Confirm>
      )}
    </Card>
  );
}

export default function AssignmentsPage() {
  const worklists = useWorklists();
  const [assigning, setAssigning] = useState(false);
  const empty = (
    <EmptyState icon={IconClipboardList} title="Nothing is assigned yet">
      Pick studies and readers. Each reader then finds their share under Worklist.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Assignments" description="Who reads which studies, and how far they are.">
        <Button leftSection={<IconPlus size={16} />} onClick={() => setAssigning(true)}>
          Assign studies
        </Button>
      </PageHeader>
      <ReadingNow />
      <Loaded query={worklists}>
        {(all) => (
          <Stack>
            {all.length ? all.map((worklist) => <WorklistCard key={worklist.id} worklist={worklist} />) : empty}
          </Stack>
        )}
      </Loaded>
      {assigning && (
        <NewWorklist
          suggestedName={`Worklist ${(worklists.data?.length ?? 0) + 1}`}
          onClose={() => setAssigning(false)}
        />
      )}
    </>
  );
}
