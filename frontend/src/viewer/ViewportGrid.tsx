import type { DragEvent, ReactNode } from "react";
import { MARK_COLORS } from "../shell/theme";
import { nearestVoxel, shareSpace, voxelToPatient } from "./geometry";
import { isLeftBehind } from "./linking";
import { Marker } from "./overlay";
import type { Series } from "./series";
import type { Drawn, Shown } from "./useDrawing";
import type { Viewer } from "./useViewer";
import { Viewport, type ViewportProps } from "./Viewport";
import classes from "./viewer.module.css";

export const SERIES_DRAG_TYPE = "application/x-gazemark-series";

interface Props extends Pick<ViewportProps, "overlay" | "captions" | "onImageClick"> {
  viewer: Viewer;
  /** The series that can be dropped on a viewport from a SeriesRail. */
  series?: Series[];
  /** With null when a viewport leaves the screen or goes blank. */
  onDrawn?: (viewport: number, drawn: Drawn | null) => void;
  markedSlices?: (series: Series) => number[];
}

function Crosshair({ viewer: { crosshair }, shown }: { viewer: Viewer; shown: Shown }): ReactNode {
  if (!crosshair || !shareSpace(crosshair.series, shown.view.series)) return null;
  const voxel = nearestVoxel(shown.view.series, crosshair.position);
  return <Marker shown={shown} at={voxel} color={MARK_COLORS.gaze} faint={voxel.slice !== shown.view.slice} />;
}

/** The viewports of a `useViewer`. It fills its parent, which needs a height. */
export function ViewportGrid({ viewer, series = [], onDrawn, overlay, markedSlices, ...shared }: Props) {
  const indexes = viewer.enlarged ? [viewer.active] : Array.from({ length: viewer.layout }, (_, index) => index);

  function drop(event: DragEvent, index: number) {
    const dropped = series.find(({ id }) => id === event.dataTransfer.getData(SERIES_DRAG_TYPE));
    if (dropped) viewer.show(dropped, undefined, index);
    viewer.activate(index);
  }

  return (
    <div className={classes.grid} data-layout={indexes.length}>
      {indexes.map((index) => {
        const view = viewer.views[index];
        return (
          <section
            key={index}
            aria-label={`Viewport ${index + 1}`}
            className={classes.cell}
            data-active={(indexes.length > 1 && index === viewer.active) || undefined}
            onPointerDownCapture={() => viewer.activate(index)}
            onWheelCapture={() => viewer.activate(index)}
            onDoubleClick={viewer.toggleEnlarged}
            onDragOver={(event) => event.dataTransfer.types.includes(SERIES_DRAG_TYPE) && event.preventDefault()}
            onDrop={(event) => drop(event, index)}
          >
            {view ? (
              <>
                <Viewport
                  {...shared}
                  view={view}
                  tool={viewer.tool}
                  onChange={(change) => viewer.change(change, index)}
                  onDrawn={onDrawn && ((drawn) => onDrawn(index, drawn))}
                  onImageDrag={(point, { view: { series, slice } }) =>
                    viewer.locate(series, voxelToPatient(series, { ...point, slice }))
                  }
                  markedSlices={markedSlices?.(view.series)}
                  overlay={(shown) => (
                    <>
                      {overlay?.(shown)}
                      <Crosshair viewer={viewer} shown={shown} />
                    </>
                  )}
                />
                {viewer.linked && viewer.view && isLeftBehind(view, viewer.view) && (
                  <div className={classes.notice}>This series ends before the linked position.</div>
                )}
              </>
            ) : (
              series.length > 0 && (
                <div className={classes.vacant}>Drag a series here, or click here and then on one.</div>
              )
            )}
          </section>
        );
      })}
    </div>
  );
}
