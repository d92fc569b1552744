type Cell = string | number | null | undefined;

function csvCell(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  // A spreadsheet would run text that starts like a formula.
  return `"${cell.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

export function downloadCsv(name: string, rows: Cell[][]) {
  const text = rows.map((row) => `${row.map(csvCell).join()}\r\n`);
  const href = URL.createObjectURL(new Blob(text, { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
