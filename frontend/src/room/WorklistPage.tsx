import { Alert, Anchor, Button, SegmentedControl, Table, Text } from "@mantine/core";
import { IconChecks, IconCloudUpload, IconListCheck } from "@tabler/icons-react";
import { useEffect, useState } from "react";
import { Link } from "react-router";
import { api } from "../api/client";
import { useCursorList } from "../api/queries";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { useShortcuts } from "../shell/shortcuts";
import { EmptyState, Listed } from "../shell/states";
import { TableCard } from "../shell/TableCard";
import { loadRenderer } from "../viewer/useDrawing";
import { KeyButton, StateBadge } from "./parts";
import { ASSIGNMENTS, type Assignment, UNFINISHED, useEnterRoom, useStore, useUplink } from "./queries";

const TABS = [
  { value: "open", label: "To read" },
  { value: "ended", label: "Finished" },
];

/** Sends what an earlier visit left in the outbox. */
function Backlog() {
  const uplink = useUplink();
  const { behind, refusal } = useStore(uplink);
  useEffect(() => void uplink.isEmpty().then((empty) => empty || uplink.hold()()), [uplink]);
  if (refusal) {
    return (
      <Alert color="orange" mb="md" withCloseButton closeButtonLabel="Dismiss" onClose={() => uplink.forgetRefusal()}>
        The server refused part of a recording. {refusal}
      </Alert>
    );
  }
  if (!behind) return null;
  return (
    <Alert color="yellow" mb="md" icon={<IconCloudUpload />}>
      Part of a recording is still in this browser. It is sent as soon as the server can be reached.
    </Alert>
  );
}

function Row({ assignment }: { assignment: Assignment }) {
  const { href } = useProject();
  const enter = useEnterRoom();
  const { id, state } = assignment;
  return (
    <Table.Tr>
      <Table.Td fw={550}>{assignment.study_name}</Table.Td>
      <Table.Td>{assignment.study_description || assignment.modalities.join(", ")}</Table.Td>
      <Table.Td c="dimmed">{assignment.worklist_name}</Table.Td>
      <Table.Td>
        <StateBadge state={state} />
      </Table.Td>
      <Table.Td ta="right">
        {state === "ended" ? (
          <Button size="xs" variant="subtle" color="gray" component={Link} to={href(`room/${id}`)}>
            Labels
          </Button>
        ) : (
          <Button size="xs" variant="default" onClick={() => enter(assignment)}>
            {state === "waiting" ? "Read" : "Resume"}
          </Button>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

function useMine(state: Assignment["state"][]) {
  const { id, path } = useProject();
  const query = { mine: true, state };
  return useCursorList([id, "assignments", query], () => api.GET(ASSIGNMENTS, { params: { path, query } }));
}

export default function WorklistPage() {
  const { href, isAdmin } = useProject();
  const enter = useEnterRoom();
  const [tab, setTab] = useState("open");
  const [open, ended] = [useMine(UNFINISHED), useMine(["ended"])];
  const first = open.items.find(({ state }) => state === "paused" || state === "recording") ?? open.items.at(0);
  const begin = () => first && enter(first);
  useShortcuts("Worklist", [{ keys: "Enter", label: "Read the next study", run: begin }]);
  useEffect(() => {
    if (first) loadRenderer();
  }, [first]);

  const nothingToRead = ended.items.length ? (
    <EmptyState icon={IconChecks} title="All read">
      You have finished every study that is assigned to you.
    </EmptyState>
  ) : (
    <EmptyState icon={IconListCheck} title="Nothing to read yet">
      {isAdmin ? (
        <>
          <Anchor component={Link} to={href("assignments")} inherit>
            Assign studies
          </Anchor>{" "}
          to yourself or to other readers.
        </>
      ) : (
        "Studies appear here when an admin assigns them to you."
      )}
    </EmptyState>
  );
  const nothingFinished = (
    <Text size="sm" c="dimmed" ta="center" py="xl">
      You have not finished a study yet.
    </Text>
  );
  return (
    <>
      <PageHeader
        title="Worklist"
        description="Read and dictate as usual. The labels are there when you finish a study."
      >
        {first && (
          <>
            <Button variant="default" component={Link} to={href(`room/${first.id}`)}>
              Set-up
            </Button>
            <KeyButton keys="Enter" onClick={begin}>
              {first.state === "waiting" ? "Start reading" : "Resume reading"}
            </KeyButton>
          </>
        )}
      </PageHeader>
      <Backlog />
      {ended.items.length > 0 && <SegmentedControl size="xs" mb="sm" data={TABS} value={tab} onChange={setTab} />}
      <Listed list={tab === "open" ? open : ended} empty={tab === "open" ? nothingToRead : nothingFinished}>
        {(assignments) => (
          <TableCard columns={["Study", "Description", "Worklist", "State", ""]}>
            {assignments.map((assignment) => (
              <Row key={assignment.id} assignment={assignment} />
            ))}
          </TableCard>
        )}
      </Listed>
    </>
  );
}
