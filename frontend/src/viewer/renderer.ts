// Draws a frame at a placement with Cornerstone3D. Only this file imports it, and it is loaded on demand.

import {
  Enums,
  eventTarget,
  getShouldUseCPURendering,
  init,
  metaData,
  RenderingEngine,
  setUseCPURendering,
  type Types,
} from "@cornerstonejs/core";
import { coreLog } from "@cornerstonejs/core/utilities/logger";
import VoxelManager from "@cornerstonejs/core/utilities/VoxelManager";
import { type PixelGrid, type Placement, pixelScale, type Size, screenToImage, unoriented } from "./placement";
import type { Pixels } from "./series";
import { SoftwarePainter } from "./software";
import type { Window } from "./view";

export interface Scene extends PixelGrid {
  pixels: Pixels;
  color: boolean;
  /** In CSS pixels from the viewport's corner. */
  placement: Placement;
  size: Size;
  window: Window;
  invert: boolean;
}

// Cornerstone gets each slice as a flat picture, one unit per column. Patient geometry stays in geometry.ts,
// so tilted and uneven series need no resampling. An image id carries all that Cornerstone asks about.
metaData.addProvider((type: string, imageId: string) => {
  if (!imageId?.startsWith?.("frame:")) return undefined;
  const [, columns, rows, aspect, channels] = imageId.split(":").map(Number);
  const [rowCosines, columnCosines] = [
    [1, 0, 0],
    [0, 1, 0],
  ];
  const modules: Record<string, object> = {
    generalSeriesModule: {},
    imagePixelModule: { samplesPerPixel: channels, photometricInterpretation: channels > 1 ? "RGB" : "MONOCHROME2" },
    imagePlaneModule: {
      ...{ columns, rows, rowCosines, columnCosines, columnPixelSpacing: 1, rowPixelSpacing: aspect },
      ...{ imagePositionPatient: [0, 0, 0], usingDefaultValues: false },
    },
  };
  return modules[type];
});

/** Software WebGL, as on virtual desktops, is several times slower than drawing on a plain canvas. */
function hasGpu(): boolean {
  const context = new OffscreenCanvas(1, 1).getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  if (!context) return false;
  const name = context.getParameter(
    context.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER,
  );
  context.getExtension("WEBGL_lose_context")?.loseContext();
  return !/swiftshader|llvmpipe|software|basic render/i.test(name);
}

function startEngine(onGpu: boolean): RenderingEngine {
  if (onGpu) init({ rendering: { webGlContextCount: 1 }, debug: {} });
  else setUseCPURendering(true, false);
  return new RenderingEngine();
}

coreLog.setLevel("warn");
let engine = startEngine(hasGpu());
const renderers = new Set<Renderer>();

// A lost context would freeze the picture while the view log moved on.
eventTarget.addEventListener(Enums.Events.WEBGL_CONTEXT_LOST, () => {
  if (getShouldUseCPURendering()) return;
  engine.destroy();
  engine = startEngine(false);
  for (const renderer of renderers) renderer.attach();
});

function rowAspect(scene: Scene): number {
  const scale = pixelScale(scene.placement, scene);
  return Number((scale.y / scale.x).toPrecision(7));
}

function cameraFor(scene: Scene): Types.ICamera {
  const { placement, size } = scene;
  const middle = screenToImage({ x: size.width / 2, y: size.height / 2 }, placement, scene);
  const [x, y] = [middle.x, middle.y * rowAspect(scene)];
  const up = unoriented({ x: 0, y: -1 }, placement);
  // A mirrored image is the same image seen from behind.
  const side = placement.flipX === placement.flipY ? -1 : 1;
  return {
    viewUp: [up.x, up.y, 0],
    viewPlaneNormal: [0, 0, side],
    focalPoint: [x, y, 0],
    position: [x, y, side * 100],
    parallelScale: size.height / 2 / pixelScale(placement, scene).x,
  };
}

function imageFor(scene: Scene, imageId: string, render: Types.IImage["render"]): Types.IImage {
  const { columns, rows, color, window } = scene;
  // Cornerstone tells grey from colour by the array's type alone, so only colour may be bytes.
  const scalarData = !color && scene.pixels.BYTES_PER_ELEMENT === 1 ? Int16Array.from(scene.pixels) : scene.pixels;
  const layout = { width: columns, height: rows, numberOfComponents: color ? 3 : 1 };
  return {
    ...{ imageId, columns, rows, color, render, ...layout },
    ...{ columnPixelSpacing: 1, rowPixelSpacing: rowAspect(scene), slope: 1, intercept: 0 },
    ...{ windowCenter: window.center, windowWidth: window.width, sizeInBytes: scalarData.byteLength },
    voxelManager: VoxelManager.createImageVoxelManager({ ...layout, scalarData }),
  } as Types.IImage;
}

let viewportCount = 0;

/** One Cornerstone viewport. `onRendered` gets the scene that has just reached the canvas. */
export class Renderer<S extends Scene = Scene> {
  private readonly id = `viewport-${viewportCount++}`;
  private readonly software = new SoftwarePainter();
  private scene?: S;
  private image?: { id: string; pixels: Pixels };

  constructor(
    private readonly element: HTMLDivElement,
    onRendered: (scene: S) => void,
  ) {
    this.rendered = () => this.scene && onRendered(this.scene);
    element.addEventListener(Enums.Events.IMAGE_RENDERED, this.rendered);
    renderers.add(this);
    this.attach();
  }

  private readonly rendered: () => void;

  attach() {
    engine.enableElement({ viewportId: this.id, element: this.element, type: Enums.ViewportType.STACK });
    this.element.dataset.renderer = getShouldUseCPURendering() ? "software" : "webgl";
    this.image = undefined;
    if (this.scene) this.draw(this.scene);
  }

  /** Takes effect at once and is drawn on the next animation frame, so what is stamped is what was drawn. */
  draw(scene: S) {
    this.scene = scene;
    const viewport = engine.getViewport(this.id) as Types.IStackViewport;
    const id = `frame:${scene.columns}:${scene.rows}:${rowAspect(scene)}:${scene.color ? 3 : 1}`;
    if (this.image?.id !== id || this.image.pixels !== scene.pixels) {
      this.image = { id, pixels: scene.pixels };
      viewport.renderImageObject(imageFor(scene, id, ({ canvas }) => this.software.paint(canvas, this.scene ?? scene)));
    }
    if (!getShouldUseCPURendering()) {
      const { center, width } = scene.window;
      engine.resize(true, true);
      viewport.setProperties({
        voiRange: { lower: center - width / 2, upper: center + width / 2 },
        invert: scene.invert,
        interpolationType: Enums.InterpolationType.LINEAR,
      });
      viewport.setCamera(cameraFor(scene));
    }
    viewport.render();
  }

  destroy() {
    renderers.delete(this);
    this.element.removeEventListener(Enums.Events.IMAGE_RENDERED, this.rendered);
    engine.disableElement(this.id);
  }
}
