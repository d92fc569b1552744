import { ImageLayer } from "../../viewer/overlay";
import type { Shown } from "../../viewer/useDrawing";
import { type Box, pathOf, type Run } from "./runs";

interface Props {
  shown: Shown;
  color: string;
  box?: Box | null;
  runs?: Run[];
}

/** A label's mask or, where it has none, its box, on the slice that is shown. */
export function Shape({ shown, color, box, runs }: Props) {
  const { slice } = shown.view;
  return (
    <ImageLayer shown={shown}>
      {runs?.length ? (
        <path d={pathOf(runs, slice)} fill={color} fillOpacity={0.35} data-testid="label-mask" />
      ) : (
        box &&
        box.slice_min <= slice &&
        slice <= box.slice_max && (
          <rect
            x={box.x_min - 0.5}
            y={box.y_min - 0.5}
            width={box.x_max - box.x_min + 1}
            height={box.y_max - box.y_min + 1}
            fill="none"
            stroke={color}
            strokeWidth={1.5}
            data-testid="label-box"
          />
        )
      )}
    </ImageLayer>
  );
}
