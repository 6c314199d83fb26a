/** What the plots share: a sharp canvas, redrawn only on need, a heading and a tooltip. */

import { element, watchValues } from "../dom.ts";
import type { Store } from "../store.ts";
import type { Theme } from "../theme.ts";
import { Tooltip } from "../tooltip.ts";

export type Spot = [x: number, y: number];
export type Box = [left: number, top: number, right: number, bottom: number];
export type Pen = CanvasRenderingContext2D;

/** How far, in pixels, a press may wander and still be a click. */
export const CLICK_SLACK = 3;

export function gap(a: Spot, b: Spot): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** The nearest of `count` spots within reach, or null. */
export function nearest(
  count: number,
  x: (i: number) => number,
  y: (i: number) => number,
  to: Spot,
  reach: number,
): number | null {
  let found: number | null = null;
  let least = reach * reach;
  for (let i = 0; i < count; i++) {
    const squared = (x(i) - to[0]) ** 2 + (y(i) - to[1]) ** 2;
    if (squared <= least) [found, least] = [i, squared];
  }
  return found;
}

export function addCircle(pen: Pen, x: number, y: number, radius: number): void {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/** Text with a rim of background, which keeps it legible over lines and points. */
export function writeText(pen: Pen, theme: Theme, text: string, [x, y]: Spot, color: string): void {
  pen.lineJoin = "round";
  pen.lineWidth = 3;
  pen.strokeStyle = theme.background;
  pen.strokeText(text, x, y);
  pen.fillStyle = color;
  pen.fillText(text, x, y);
}

export abstract class Plot {
  readonly canvas = element("canvas", "canvas");
  readonly node: HTMLElement;
  readonly store: Store;
  protected readonly heading: HTMLElement;
  protected readonly pen = this.canvas.getContext("2d", { alpha: false }) as Pen;
  protected readonly tooltip = new Tooltip(this);
  protected readonly body: HTMLElement;
  private theme: Theme | null = null;
  private scheduled = false;
  private readonly hasChanged = watchValues();
  width = 0;
  height = 0;

  constructor(store: Store, title: string, help: string) {
    this.store = store;
    this.canvas.tabIndex = 0;
    this.canvas.setAttribute("role", "application");
    this.canvas.setAttribute("aria-label", title);
    this.canvas.setAttribute("aria-description", help);
    const name = element("span", "title", title);
    name.title = help;
    this.heading = element("div", "heading", name);
    this.body = element("div", "body", element("div", "area", this.canvas, this.tooltip.node));
    this.node = element("div", "plot", this.heading, this.body);
  }

  /** The values that the picture depends on. It is redrawn when one of them is another. */
  protected abstract inputs(): unknown[];

  protected abstract draw(theme: Theme): void;

  update(): void {
    if (this.hasChanged(this.inputs())) this.redraw();
  }

  restyle(theme: Theme): void {
    this.theme = theme;
    this.width = this.canvas.clientWidth;
    this.height = this.canvas.clientHeight;
    this.paint();
  }

  redraw(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    requestAnimationFrame(() => {
      this.scheduled = false;
      this.paint();
    });
  }

  private paint(): void {
    const { canvas, pen, theme, width, height } = this;
    if (!theme || !width || !height) return;
    const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) {
      [canvas.width, canvas.height] = [across, down];
    }
    pen.setTransform(across / width, 0, 0, down / height, 0, 0);
    pen.fillStyle = theme.background;
    pen.fillRect(0, 0, width, height);
    pen.save();
    pen.font = `11px ${theme.font}`;
    pen.textBaseline = "middle";
    this.draw(theme);
    pen.restore();
  }

  spotOf(event: MouseEvent): Spot {
    const { left, top, width } = this.canvas.getBoundingClientRect();
    // Slides are often scaled by a CSS transform.
    const scale = this.width / width;
    return [(event.clientX - left) * scale, (event.clientY - top) * scale];
  }
}
