/** Zoom and pan, which leave the plain wheel and a lone finger to scroll the notebook. */

import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import type { Projection } from "./projection.ts";

/** A point nearer to the edge than so many pixels is not in sight. */
const EDGE = 10;

export class Zoom {
  private readonly behavior = zoom<HTMLCanvasElement, unknown>();
  private readonly target;
  private readonly projection: Projection;

  constructor(
    canvas: HTMLCanvasElement,
    projection: Projection,
    isTaken: () => boolean,
    changed: () => void,
  ) {
    this.projection = projection;
    const wanted = (event: MouseEvent | TouchEvent) => {
      if (event.type === "wheel") return event.ctrlKey || event.metaKey;
      if (isTaken()) return false;
      if ("touches" in event) return event.touches.length > 1 || projection.zoom.k > 1;
      return event.button === 0;
    };
    this.behavior
      .scaleExtent([0.2, 2000])
      .touchable(true)
      .clickDistance(3)
      .filter(wanted)
      // A pinch on a trackpad comes in small steps and a mouse wheel in large ones.
      .wheelDelta((event) => -Math.max(-0.4, Math.min(0.4, event.deltaY * 0.02)))
      .on("zoom", (event) => {
        projection.zoom = event.transform;
        changed();
      });
    this.target = select(canvas).call(this.behavior).on("dblclick.zoom", null);
  }

  by(factor: number): void {
    this.behavior.scaleBy(this.target, factor);
  }

  pan(across: number, down: number): void {
    const { k } = this.projection.zoom;
    this.behavior.translateBy(this.target, across / k, down / k);
  }

  /** Pans, and zooms out if need be, until these points are in sight. */
  reveal(points: Iterable<number>, width: number, height: number): void {
    const { x, y, zoom: now } = this.projection;
    let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
    for (const i of points) {
      [left, right] = [Math.min(left, x[i]), Math.max(right, x[i])];
      [top, bottom] = [Math.min(top, y[i]), Math.max(bottom, y[i])];
    }
    if (Math.min(left, top, width - right, height - bottom) >= EDGE) return;
    const shrink = Math.min(
      1,
      (width - 6 * EDGE) / (right - left),
      (height - 6 * EDGE) / (bottom - top),
    );
    const [across, down] = now.invert([(left + right) / 2, (top + bottom) / 2]);
    const centred = zoomIdentity.translate(width / 2, height / 2).scale(now.k * shrink);
    this.behavior.transform(this.target, centred.translate(-across, -down));
  }

  reset(): void {
    this.projection.follow();
    this.behavior.transform(this.target, zoomIdentity);
  }
}
