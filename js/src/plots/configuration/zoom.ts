/** Zoom and pan, which leave the plain wheel and a lone finger to scroll the notebook. */

import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import type { Projection } from "./projection.ts";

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

  reset(): void {
    this.projection.follow();
    this.behavior.transform(this.target, zoomIdentity);
  }
}
