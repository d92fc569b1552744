import { Card, Radio, Stack, Switch } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { api, data, type Schemas } from "../api/client";
import { queryClient } from "../api/queries";
import { PageHeader } from "../shell/PageHeader";
import { useProject } from "../shell/session";
import { Loaded } from "../shell/states";

const LABELLING = "/api/v1/projects/{project_id}/labelling/";
type Settings = Schemas["LabellingSettings"];

export default function LabellingPage() {
  const { id, path } = useProject();
  const queryKey = [id, "labelling"];
  const query = useQuery({ queryKey, queryFn: () => data(api.GET(LABELLING, { params: { path } })) });
  const save = useMutation({
    mutationFn: (body: Settings) => data(api.PATCH(LABELLING, { params: { path }, body })),
    onSuccess: (saved) => queryClient.setQueryData(queryKey, saved),
  });
  return (
    <>
      <PageHeader
        title="Labelling"
        description="Changes are saved at once, and apply to readings processed from now on."
      />
      <Loaded query={query}>
        {(settings) => (
          <Card maw={620}>
            <Stack gap="xl">
              <Radio.Group
                label="How gaze and speech become a label"
                value={settings.method}
                onChange={(method) => save.mutate({ method: method as Settings["method"] })}
              >
                <Stack gap="sm" mt="xs">
                  <Radio
                    value="default"
                    label="Gazemark"
                    description="Weighs the fixations before and during the sentence, and removes the tracker's offset."
                  />
                  <Radio
                    value="paper"
                    label="Stember et al., 2020"
                    description="The mean of the gaze at the keyword's start and end. For comparison with the paper."
                  />
                </Stack>
              </Radio.Group>
              <Switch
                label="A reader's confirmation accepts the label"
                description="When off, a label is accepted only in review."
                checked={settings.confirmation_accepts}
                onChange={({ currentTarget }) => save.mutate({ confirmation_accepts: currentTarget.checked })}
              />
              <Switch
                label="Double review"
                description="Two reviewers decide on each label, blind to each other. Where they differ, a third settles it."
                checked={settings.double_review}
                onChange={({ currentTarget }) => save.mutate({ double_review: currentTarget.checked })}
              />
            </Stack>
          </Card>
        )}
      </Loaded>
    </>
  );
}
