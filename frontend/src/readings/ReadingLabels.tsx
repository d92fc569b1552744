import { Anchor, Badge, Table } from "@mantine/core";
import { IconTagOff } from "@tabler/icons-react";
import { Link } from "react-router";
import { findingName, isUnplaced, STATUS_COLORS, useAnnotations } from "../review/annotations";
import { formatClock, formatName, formatPercent } from "../shell/format";
import { useProject } from "../shell/session";
import { EmptyState, Listed } from "../shell/states";
import { TableCard } from "../shell/TableCard";

export function ReadingLabels({ readingId }: { readingId: string }) {
  const { href, role } = useProject();
  const list = useAnnotations({ reading: readingId });
  const empty = (
    <EmptyState icon={IconTagOff} title="No labels">
      They appear once the reading has ended and been processed, for each finding of the vocabulary that was dictated.
    </EmptyState>
  );
  return (
    <Listed list={list} empty={empty}>
      {(labels) => (
        <TableCard columns={["Time", "Finding", "Study", "Confidence", "Status"]}>
          {labels.map((label) => (
            <Table.Tr key={label.id}>
              <Table.Td c="dimmed">{label.time !== null && formatClock(label.time)}</Table.Td>
              <Table.Td fw={550}>
                {role === "reader" ? (
                  findingName(label)
                ) : (
                  <Anchor inherit component={Link} to={href(`review?pile=${label.status}&id=${label.id}`)}>
                    {findingName(label)}
                  </Anchor>
                )}
              </Table.Td>
              <Table.Td>{label.study_name}</Table.Td>
              <Table.Td>
                {isUnplaced(label) ? "Unplaced" : label.origin === "dictation" && formatPercent(label.confidence)}
              </Table.Td>
              <Table.Td>
                <Badge color={STATUS_COLORS[label.status]}>{formatName(label.status)}</Badge>
              </Table.Td>
            </Table.Tr>
          ))}
        </TableCard>
      )}
    </Listed>
  );
}
