import {
  ActionIcon,
  Avatar,
  Button,
  Group,
  Modal,
  Radio,
  Select,
  Stack,
  Table,
  Text,
  TextInput,
  Tooltip,
} from "@mantine/core";
import { IconLink, IconTrash, IconUserPlus } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, data, type Schemas } from "../api/client";
import { queryClient, useCursorList } from "../api/queries";
import { Confirm } from "../shell/Confirm";
import { Copyable } from "../shell/Copyable";
import { formatAgo, formatName } from "../shell/format";
import { fieldError, submitting } from "../shell/forms";
import { PageHeader } from "../shell/PageHeader";
import { meQuery, projectsQuery, type Role, useProject } from "../shell/session";
import { Listed } from "../shell/states";
import { TableCard } from "../shell/TableCard";

type Member = Schemas["Member"];

const ROLES: Record<Role, string> = {
  reader: "Reads the studies assigned to them.",
  reviewer: "Accepts, moves and rejects labels.",
  admin: "Does everything: imports studies, assigns work and manages members.",
  read_only: "Sees studies and labels, and changes nothing.",
};
const MEMBER = "/api/v1/projects/{project_id}/members/{id}/";

function AddMember({ onAdded, onClose }: { onAdded: (member: Member) => void; onClose: () => void }) {
  const { path } = useProject();
  const add = useMutation({
    mutationFn: ({ username, name, role }: Record<string, string>) =>
      data(
        api.POST("/api/v1/projects/{project_id}/members/", {
          params: { path },
          body: { username, name, role: role as Role },
        }),
      ),
    meta: { showsError: true },
    onSuccess: onAdded,
  });
  return (
    <Modal opened onClose={onClose} title="Add a member">
      <form onSubmit={submitting(add.mutate)}>
        <Stack>
          <TextInput
            name="username"
            label="Username"
            description="A new one makes a new account. No spaces."
            required
            maxLength={150}
            data-autofocus
            error={fieldError(add.error, "username")}
          />
          <TextInput name="name" label="Full name" maxLength={150} />
          <Radio.Group name="role" label="Role" defaultValue="reader">
            {Object.entries(ROLES).map(([role, description]) => (
              <Radio key={role} value={role} label={formatName(role)} description={description} mt="xs" />
            ))}
          </Radio.Group>
          <Button type="submit" ml="auto" loading={add.isPending}>
            Add
          </Button>
        </Stack>
      </form>
    </Modal>
  );
}

export default function MembersPage() {
  const { id, path } = useProject();
  const me = useQuery(meQuery).data;
  const [adding, setAdding] = useState(false);
  const [leaving, setLeaving] = useState<Member>();
  const list = useCursorList([id, "members", "pages"], () =>
    api.GET("/api/v1/projects/{project_id}/members/", { params: { path } }),
  );
  const paramsOf = (member: Member) => ({ path: { ...path, id: member.id } });
  // An admin may have changed their own role.
  const refresh = () => Promise.all([list.refetch(), queryClient.invalidateQueries(projectsQuery)]);
  const changeRole = useMutation({
    mutationFn: (member: Member) => api.PATCH(MEMBER, { params: paramsOf(member), body: { role: member.role } }),
    onSuccess: refresh,
  });
  const link = useMutation({
    mutationFn: (member: Member) => data(api.POST(`${MEMBER}link/`, { params: paramsOf(member) })),
  });

  function added(member: Member) {
    setAdding(false);
    list.refetch();
    if (!member.last_signed_in_at) link.mutate(member);
  }

  return (
    <>
      <PageHeader title="Members" description="People sign in with one-time links, which you hand to them.">
        <Button leftSection={<IconUserPlus size={16} />} onClick={() => setAdding(true)}>
          Add member
        </Button>
      </PageHeader>
      <Listed list={list} empty={null}>
        {(members) => (
          <TableCard columns={["Name", "Role", "Last signed in", ""]}>
            {members.map((member) => (
              <Table.Tr key={member.id}>
                <Table.Td>
                  <Group gap="sm" wrap="nowrap">
                    <Avatar name={member.user.name} size={32} color="accent" />
                    <div>
                      <Text size="sm" fw={550}>
                        {member.user.name} {member.user.id === me?.id && "(you)"}
                      </Text>
                      <Text size="xs" c="dimmed">
                        {member.user.username}
                      </Text>
                    </div>
                  </Group>
                </Table.Td>
                <Table.Td>
                  <Select
                    size="xs"
                    w={130}
                    aria-label={`Role of ${member.user.name}`}
                    value={member.role}
                    data={Object.keys(ROLES).map((value) => ({ value, label: formatName(value) }))}
                    onChange={(role) => changeRole.mutate({ ...member, role: role as Role })}
                  />
                </Table.Td>
                <Table.Td c="dimmed">
                  {member.last_signed_in_at ? formatAgo(member.last_signed_in_at) : "Never"}
                </Table.Td>
                <Table.Td>
                  <Group gap={4} justify="flex-end" wrap="nowrap">
                    <Button
                      size="xs"
                      variant="subtle"
                      color="gray"
                      leftSection={<IconLink size={15} />}
                      onClick={() => link.mutate(member)}
                    >
                      Sign-in link
                    </Button>
                    <Tooltip label="Remove from the project">
                      <ActionIcon aria-label={`Remove ${member.user.name}`} onClick={() => setLeaving(member)}>
                        <IconTrash size={16} />
                      </ActionIcon>
                    </Tooltip>
                  </Group>
                </Table.Td>
              </Table.Tr>
            ))}
          </TableCard>
        )}
      </Listed>
      {adding && <AddMember onAdded={added} onClose={() => setAdding(false)} />}
      {link.data && (
        <Modal opened onClose={link.reset} title={`Sign-in link for ${link.variables.user.name}`} size="lg">
          <Text size="sm" mb="sm">
            It works once, for whoever opens it first. Send it to them privately.
          </Text>
          <Copyable text={link.data.url} />
        </Modal>
      )}
      {leaving && (
        <Confirm
          title={`Remove ${leaving.user.name}?`}
          action="Remove"
          onConfirm={() => api.DELETE(MEMBER, { params: paramsOf(leaving) }).then(refresh)}
          onClose={() => setLeaving(undefined)}
        >
          They lose access to this project, and their API tokens stop working. Their readings and decisions stay.
        </Confirm>
      )}
    </>
  );
}
