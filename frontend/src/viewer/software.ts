import { imageMatrix } from "./placement";
import type { Scene } from "./renderer";

/**
 * Cornerstone's drawing step where there is no GPU. Its own is half a pixel off and cannot window floats.
 * The windowed frame is kept, so that a pan or zoom costs one `drawImage`.
 */
export class SoftwarePainter {
  private readonly buffer = document.createElement("canvas");
  private frame?: ImageData;
  private windowed?: Scene;

  paint(canvas: HTMLCanvasElement | undefined, scene: Scene) {
    const context = canvas?.getContext("2d");
    if (!canvas || !context) return;
    const { width, height } = scene.size;
    resize(canvas, Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio));
    this.applyWindow(scene);
    context.resetTransform();
    context.fillStyle = "black";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.scale(canvas.width / width, canvas.height / height);
    context.transform(...imageMatrix(scene.placement, scene));
    context.imageSmoothingQuality = "medium";
    context.drawImage(this.buffer, -0.5, -0.5);
  }

  private applyWindow(scene: Scene) {
    const { pixels, columns, rows, window, invert, color } = scene;
    const last = this.windowed;
    if (last?.pixels === pixels && last.window === window && last.invert === invert) return;
    this.windowed = scene;
    if (this.frame?.width !== columns || this.frame.height !== rows) {
      this.frame = new ImageData(columns, rows);
      this.frame.data.fill(255);
    }
    const gain = (invert ? -255 : 255) / window.width;
    const offset = 127.5 - window.center * gain;
    const rgba = this.frame.data;
    for (let from = 0, to = 0; to < rgba.length; to += 4) {
      if (color) for (let channel = 0; channel < 3; channel++) rgba[to + channel] = pixels[from++] * gain + offset;
      else rgba[to] = rgba[to + 1] = rgba[to + 2] = pixels[from++] * gain + offset;
    }
    resize(this.buffer, columns, rows);
    this.buffer.getContext("2d")?.putImageData(this.frame, 0, 0);
  }
}

function resize(canvas: HTMLCanvasElement, width: number, height: number) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
