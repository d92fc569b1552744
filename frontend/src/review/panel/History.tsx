import { Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, data, type Schemas } from "../../api/client";
import { formatAgo } from "../../shell/format";
import { useProject } from "../../shell/session";
import { ANNOTATIONS } from "../annotations";
import type { Item } from "../queue/item";
import { useOutbox } from "../queue/useQueue";

type State = Record<string, unknown>;

function deeds(revision: Schemas["Revision"]): string {
  if (revision.number === 1) return "added it";
  const [before, after] = [revision.before as State, revision.after as State];
  const changed = (...names: string[]) => names.some((name) => before[name] !== after[name]);
  const done = [
    changed("finding") && `named it ${after.finding}`,
    changed("outline_id") ? "changed its outline" : changed("x", "y", "slice") && "moved it",
    changed("confirmed") && (after.confirmed ? "confirmed it" : "took back their confirmation"),
    changed("status") && (after.status === "proposed" ? "reopened it" : `${after.status} it`),
  ];
  return done.filter(Boolean).join(", ") || (revision.comment ? "wrote" : "left it as it was");
}

/** Comments and changes, newest first. */
export function History({ item }: { item: Item }) {
  const { id, path } = useProject();
  const saved = !useOutbox().holds(item.id);
  const { data: revisions } = useQuery({
    queryKey: [id, "revisions", item.id, item.revision],
    queryFn: () => data(api.GET(`${ANNOTATIONS}{id}/revisions/`, { params: { path: { ...path, id: item.id } } })),
    enabled: saved && (item.revision > 1 || (item.origin === "person" && item.revision > 0)),
    placeholderData: (earlier) => earlier,
  });
  return (
    <Stack gap={6} role="log" aria-label="History">
      {revisions?.toReversed().map((revision) => (
        <div key={revision.id}>
          <Text size="xs" c="dimmed">
            {revision.author.name} {deeds(revision)}, {formatAgo(revision.created_at)}
          </Text>
          <Text size="sm" style={{ overflowWrap: "anywhere" }}>
            {revision.comment}
          </Text>
        </div>
      ))}
    </Stack>
  );
}
