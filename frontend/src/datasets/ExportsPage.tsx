import { Button } from "@mantine/core";
import { IconPackageExport, IconPlus } from "@tabler/icons-react";
import { useState } from "react";
import { PageHeader } from "../shell/PageHeader";
import { EmptyState } from "../shell/states";
import { ExportList } from "./ExportList";
import { NewExport } from "./NewExport";

export default function ExportsPage() {
  const [creating, setCreating] = useState(false);
  const empty = (
    <EmptyState icon={IconPackageExport} title="No exports yet">
      Export a dataset version or the current accepted labels, as a table, for training, or as DICOM.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Exports" description="Each lists any label that it could not hold. Files are kept for a week.">
        <Button leftSection={<IconPlus size={16} />} onClick={() => setCreating(true)}>
          New export
        </Button>
      </PageHeader>
      <ExportList empty={empty} />
      {creating && <NewExport onClose={() => setCreating(false)} />}
    </>
  );
}
