import { UnstyledButton } from "@mantine/core";
import { useShortcuts } from "../shell/shortcuts";
import { sliceCount } from "./geometry";
import { type Series, seriesDetails, seriesName } from "./series";
import { Thumbnail } from "./Thumbnail";
import type { Viewer } from "./useViewer";
import { SERIES_DRAG_TYPE } from "./ViewportGrid";
import classes from "./viewer.module.css";

/** A study's series. Click one to show it in the active viewport, or drag it onto any. */
export function SeriesRail({ viewer, series }: { viewer: Viewer; series: Series[] }) {
  const onShow = viewer.views.slice(0, viewer.layout).map((view) => view?.series.id);
  const current = series.findIndex(({ id }) => id === viewer.view?.series.id);
  const step = (by: number) => viewer.show(series[(current + by + series.length) % series.length]);
  useShortcuts(
    "Series",
    [
      { keys: "[", label: "Previous series or phase", repeats: true, run: () => step(-1) },
      { keys: "]", label: "Next series or phase", repeats: true, run: () => step(1) },
    ],
    series.length > 1,
  );
  return (
    <nav className={classes.rail} aria-label="Series">
      {series.map((one, index) => (
        <UnstyledButton
          key={one.id}
          className={classes.railItem}
          aria-current={index === current}
          data-shown={onShow.includes(one.id) || undefined}
          title={seriesName(one)}
          draggable
          onDragStart={(event) => event.dataTransfer.setData(SERIES_DRAG_TYPE, one.id)}
          onClick={(event) => {
            viewer.show(one);
            if (event.detail) event.currentTarget.blur();
          }}
        >
          <div className={classes.railPicture}>
            <Thumbnail url={one.thumbnail} />
            {sliceCount(one) > 1 && <span>{sliceCount(one)}</span>}
          </div>
          <strong>{seriesName(one)}</strong>
          <small>{seriesDetails(one)}</small>
        </UnstyledButton>
      ))}
    </nav>
  );
}
