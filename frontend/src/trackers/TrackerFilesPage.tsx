import { Button, Stack, Text, ThemeIcon } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { IconEyeSearch } from "@tabler/icons-react";
import { useRef, useState } from "react";
import { PageHeader } from "../shell/PageHeader";
import { FilePreview } from "./FilePreview";

export default function TrackerFilesPage() {
  const [chosen, setChosen] = useState<{ files: File[]; at: number }>();
  const choose = useRef<() => void>(null);
  return (
    <>
      <PageHeader
        title="Tracker files"
        description="See how a tracker's export is read before you import it, and map its columns if it needs that."
      >
        {chosen && (
          <Button variant="default" onClick={() => choose.current?.()}>
            Choose another file
          </Button>
        )}
      </PageHeader>
      <Dropzone
        onDrop={(files) => setChosen({ files, at: Date.now() })}
        openRef={choose}
        activateOnClick={false}
        activateOnKeyboard={false}
        useFsAccessApi={false}
        enablePointerEvents
        radius="lg"
        display={chosen ? "none" : undefined}
        inputProps={{ "aria-label": "Tracker file" }}
      >
        <Stack align="center" gap="xs" py={56}>
          <ThemeIcon size={52} radius="xl" variant="light">
            <IconEyeSearch size={24} stroke={1.6} />
          </ThemeIcon>
          <Text size="lg" fw={600}>
            Drop a tracker's export here
          </Text>
          <Text size="sm" c="dimmed" ta="center" maw={540}>
            EyeLink ASC, Tobii Pro Lab or SDK, Gazepoint, a Pupil Labs surface export, XDF, BIDS with its sidecars, or
            any table. Only the start of the file is sent, and nothing is stored.
          </Text>
          <Button mt="xs" onClick={() => choose.current?.()}>
            Choose a file
          </Button>
        </Stack>
      </Dropzone>
      {chosen && <FilePreview key={chosen.at} id={chosen.at} files={chosen.files} />}
    </>
  );
}
