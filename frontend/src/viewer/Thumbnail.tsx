import { Center, Image } from "@mantine/core";
import { IconEyeOff } from "@tabler/icons-react";

/** It fills its parent. Without a `url`, as for a held image, it shows a sign in place of the picture. */
export function Thumbnail({ url }: { url: string | null | undefined }) {
  if (url) return <Image src={url} alt="" w="100%" h="100%" fit="contain" loading="lazy" draggable={false} />;
  return (
    <Center h="100%" c="dark.3">
      <IconEyeOff size={22} stroke={1.5} />
    </Center>
  );
}
