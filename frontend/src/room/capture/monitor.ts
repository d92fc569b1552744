// Where the page lies on its monitor. A tracker's calibration holds for the monitor, so this lets the window move.

import type { Point } from "../../viewer/placement";

/** In device pixels, as a calibration needs it. */
export interface Monitor {
  widthPx: number;
  heightPx: number;
  diagonalInches: number;
  distanceCm: number;
}

/** The page's top-left corner on the monitor, in device pixels, and device pixels per CSS pixel. */
export interface PagePosition {
  left: number;
  top: number;
  ratio: number;
}

const BROWSER_ZOOMS = [0.5, 2 / 3, 0.75, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3];
/** Browsers round what they report, so a pointer event must disagree by more than this to count. */
const ROUNDING_PX = 3;

/** The resolution as the browser reports it. Chromium's `screen` ignores the zoom, which the window's width reveals. */
export function detectedResolution() {
  const zoom = BROWSER_ZOOMS.find((step) => Math.abs(outerWidth / innerWidth / step - 1) < 0.03) ?? 1;
  const pixels = (length: number) => Math.round((length * devicePixelRatio) / zoom);
  return { widthPx: pixels(screen.width), heightPx: pixels(screen.height) };
}

export function widthMm({ widthPx, heightPx, diagonalInches }: Monitor): number {
  return (diagonalInches * 25.4 * widthPx) / Math.hypot(widthPx, heightPx);
}

/** The monitor's corner on the desktop, in the units of `screenX`. Browsers report only the part free of task bars. */
function monitorCorner(): Point {
  const { availLeft = 0, availTop = 0 } = screen as { availLeft?: number; availTop?: number };
  const corner = (free: number, bars: number) => (free >= 0 && free <= bars ? 0 : free);
  return {
    x: corner(availLeft, screen.width - screen.availWidth),
    y: corner(availTop, screen.height - screen.availHeight),
  };
}

/** Tells this desktop's monitors apart, at any zoom. */
export function monitorName(): string {
  const { x, y } = monitorCorner();
  return [x / screen.width, y / screen.height, screen.width / screen.height].map((one) => one.toFixed(1)).join();
}

export class PageLocator {
  /** What the pointer has shown the estimate to be off by, as it is beside a side panel. */
  private correction = { frame: "", x: 0, y: 0 };

  constructor(private readonly monitorWidthPx: () => number) {}

  position(): PagePosition {
    const { x, y } = this.estimate();
    const correction = this.correction.frame === this.frameName() ? this.correction : { x: 0, y: 0 };
    return { left: Math.round(x + correction.x), top: Math.round(y + correction.y), ratio: devicePixelRatio };
  }

  /** A pointer event gives one point both on the page and on the desktop. */
  learn = ({ screenX, screenY, clientX, clientY }: PointerEvent) => {
    const { x, y } = this.onMonitor(screenX, screenY);
    const seen = { x: x - clientX * devicePixelRatio, y: y - clientY * devicePixelRatio };
    const [{ left, top }, estimate] = [this.position(), this.estimate()];
    if (Math.hypot(seen.x - left, seen.y - top) <= ROUNDING_PX * Math.max(1, this.unit)) return;
    this.correction = { frame: this.frameName(), x: seen.x - estimate.x, y: seen.y - estimate.y };
  };

  /** Device pixels per unit of `screenX` and `outerWidth`. Firefox changes that unit with the zoom; Chromium does not. */
  private get unit(): number {
    return this.monitorWidthPx() / screen.width;
  }

  private onMonitor(x: number, y: number): Point {
    const corner = monitorCorner();
    return { x: (x - corner.x) * this.unit, y: (y - corner.y) * this.unit };
  }

  /** What the window adds around the page. */
  private frame(): Point {
    return {
      x: outerWidth * this.unit - innerWidth * devicePixelRatio,
      y: outerHeight * this.unit - innerHeight * devicePixelRatio,
    };
  }

  private frameName(): string {
    const { x, y } = this.frame();
    return [x, y].map((length) => Math.round(length / 8)).join();
  }

  /** Supposes equal borders at the sides and below, and the browser's bars above. */
  private estimate(): Point {
    const [window, frame] = [this.onMonitor(screenX, screenY), this.frame()];
    const border = Math.min(frame.x / 2, 8 * this.unit);
    return { x: window.x + border, y: window.y + frame.y - border };
  }
}
