import { Card, Table, Title } from "@mantine/core";
import type { MappingDraft, Preview } from "./preview";

/** The top of the table, with the mapped columns picked out. */
export function FirstRows({ preview, mapping }: { preview: Preview; mapping?: MappingDraft }) {
  const mapped = new Set(Object.values(mapping ?? {}));
  const columns = preview.columns.map((name, place) => ({
    name,
    place,
    color: mapped.has(name) ? "bright" : "dimmed",
  }));
  const rows = preview.rows.map((cells, place) => ({ cells, place }));
  return (
    <Card>
      <Title order={3} mb="xs">
        First rows
      </Title>
      <Table.ScrollContainer minWidth={0} type="native" tabIndex={0}>
        <Table fz="xs" verticalSpacing={3} style={{ whiteSpace: "nowrap" }}>
          <Table.Thead>
            <Table.Tr>
              {columns.map(({ name, place, color }) => (
                <Table.Th key={place} c={color}>
                  {name}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {rows.map((row) => (
              <Table.Tr key={row.place}>
                {columns.map(({ place, color }) => (
                  <Table.Td key={place} c={color}>
                    {row.cells[place]}
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Card>
  );
}
