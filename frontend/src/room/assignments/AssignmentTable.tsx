import { Button, Table } from "@mantine/core";
import { IconEye } from "@tabler/icons-react";
import { Link } from "react-router";
import { useProject } from "../../shell/session";
import { TableCard } from "../../shell/TableCard";
import { StateBadge } from "../parts";
import type { Assignment } from "../queries";

function ReadingLink({ reading, state }: Assignment) {
  const { href } = useProject();
  if (state === "recording") {
    return (
      <Button
        size="xs"
        variant="default"
        leftSection={<IconEye size={15} />}
        component={Link}
        to={href(`readings/${reading}/watch`)}
      >
        Watch
      </Button>
    );
  }
  return (
    reading && (
      <Button size="xs" variant="subtle" color="gray" component={Link} to={href(`readings/${reading}`)}>
        Open the reading
      </Button>
    )
  );
}

export function AssignmentTable({ assignments }: { assignments: Assignment[] }) {
  return (
    <TableCard columns={["Reader", "Place", "Study", "State", ""]}>
      {assignments.map((assignment) => (
        <Table.Tr key={assignment.id} h={51}>
          <Table.Td fw={550}>{assignment.reader_name}</Table.Td>
          <Table.Td c="dimmed">{assignment.position + 1}</Table.Td>
          <Table.Td>{assignment.study_name}</Table.Td>
          <Table.Td>
            <StateBadge state={assignment.state} />
          </Table.Td>
          <Table.Td ta="right">
            <ReadingLink {...assignment} />
          </Table.Td>
        </Table.Tr>
      ))}
    </TableCard>
  );
}
