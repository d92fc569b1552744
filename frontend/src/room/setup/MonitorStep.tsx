import { Button, Group, NumberInput, Text } from "@mantine/core";
import { IconDeviceDesktop } from "@tabler/icons-react";
import { useState } from "react";
import type { Monitor } from "../capture/monitor";
import type { Station } from "../capture/station";
import { useStore } from "../queries";
import { Step } from "./Step";

interface FieldProps {
  label: string;
  unit: string;
  value: number;
  range: [number, number];
  decimals?: number;
  onChange: (value: number) => void;
}

/** Passes on only values within its range, and shows the last of those again when it is left. */
function Field({ label, unit, value, range: [least, most], decimals = 0, onChange }: FieldProps) {
  const [typed, setTyped] = useState<string | number>();
  const fits = (number: string | number) => Number(number) >= least && Number(number) <= most;
  return (
    <NumberInput
      size="xs"
      label={label}
      suffix={` ${unit}`}
      hideControls
      allowNegative={false}
      decimalScale={decimals}
      value={typed ?? value}
      error={typed !== undefined && !fits(typed) && `${least} to ${most}`}
      onChange={(number) => {
        setTyped(number);
        if (fits(number) && Number(number) !== value) onChange(Number(number));
      }}
      onBlur={() => setTyped(undefined)}
      onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
    />
  );
}

export function MonitorStep({ station }: { station: Station }) {
  const { setup, elsewhere } = useStore(station);
  const field = (name: keyof Monitor) => ({
    value: setup.monitor[name],
    onChange: (value: number) => station.describe({ ...setup.monitor, [name]: value }),
  });
  const purpose = (
    <Text size="xs" c="dimmed">
      Turns pixels into degrees and millimetres
    </Text>
  );
  return (
    <Step title="Monitor" icon={IconDeviceDesktop} done={setup.confirmed && !elsewhere} aside={purpose}>
      {elsewhere ? (
        <Group wrap="nowrap">
          <Text size="sm" c="orange.3" flex={1}>
            This window is not on the monitor that you described.
          </Text>
          <Button size="xs" variant="default" onClick={() => station.adoptThisMonitor()}>
            Use this monitor
          </Button>
        </Group>
      ) : (
        <Group grow gap="xs" align="flex-start">
          <Field label="Diagonal" unit="inches" range={[7, 120]} decimals={1} {...field("diagonalInches")} />
          <Field label="From your eyes" unit="cm" range={[20, 400]} {...field("distanceCm")} />
          <Field label="Width" unit="px" range={[320, 16_000]} {...field("widthPx")} />
          <Field label="Height" unit="px" range={[320, 16_000]} {...field("heightPx")} />
        </Group>
      )}
    </Step>
  );
}
