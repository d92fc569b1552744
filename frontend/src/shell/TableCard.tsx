import { Card, Table } from "@mantine/core";
import type { ReactNode } from "react";

/** A table in the product's frame. Its children are `Table.Tr` rows; a column named "" has no heading. */
export function TableCard({ columns, children }: { columns: string[]; children: ReactNode }) {
  return (
    <Card padding={0} style={{ overflowX: "auto" }}>
      <Table highlightOnHover>
        <Table.Thead>
          <Table.Tr>
            {columns.map((column) => (
              <Table.Th key={column}>{column}</Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>{children}</Table.Tbody>
      </Table>
    </Card>
  );
}
