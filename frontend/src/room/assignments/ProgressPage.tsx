import { Select } from "@mantine/core";
import { IconClipboardList } from "@tabler/icons-react";
import { useState } from "react";
import { useParams } from "react-router";
import { api } from "../../api/client";
import { useCursorList } from "../../api/queries";
import { PageHeader } from "../../shell/PageHeader";
import { useProject } from "../../shell/session";
import { EmptyState, Listed } from "../../shell/states";
import { ASSIGNMENTS } from "../queries";
import { AssignmentTable } from "./AssignmentTable";
import { useWorklists } from "./worklists";

/** Every assignment of one worklist. */
export default function ProgressPage() {
  const { id, path, href } = useProject();
  const { worklistId } = useParams();
  const worklist = useWorklists().data?.find(({ id }) => id === worklistId);
  const [reader, setReader] = useState<string | null>(null);
  const query = { worklist: worklistId, reader: reader ?? undefined };
  const list = useCursorList([id, "assignments", query], () => api.GET(ASSIGNMENTS, { params: { path, query } }));
  return (
    <>
      <PageHeader title={worklist?.name ?? "Worklist"} back={{ to: href("assignments"), label: "Assignments" }}>
        <Select
          aria-label="Reader"
          placeholder="Every reader"
          clearable
          data={worklist?.readers.map(({ id, name }) => ({ value: id, label: name }))}
          value={reader}
          onChange={setReader}
        />
      </PageHeader>
      <Listed list={list} empty={<EmptyState icon={IconClipboardList} title="This worklist was withdrawn" />}>
        {(assignments) => <AssignmentTable assignments={assignments} />}
      </Listed>
    </>
  );
}
