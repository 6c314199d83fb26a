/** The map. */

import { element } from "../../dom.ts";
import type { Coloring, MapPart } from "../../link/messages.ts";
import { drawMarks } from "../../overlays/draw.ts";
import type { Store } from "../../store.ts";
import { palette, type Theme } from "../../theme.ts";
import { brushedPairs } from "../pairs.ts";
import { addCircle, Plot, type Spot } from "../plot.ts";
import { drawCompass, drawScaleBar } from "./guides.ts";
import { KEY_HELP, listenToKeys } from "./keyboard.ts";
import { Labels } from "./labels.ts";
import { legendEntries } from "./legend.ts";
import { Pointer } from "./pointer.ts";
import { drawCircles, MOST_CIRCLES, type PointStyle, pointRadius, Raster } from "./points.ts";
import { Projection } from "./projection.ts";
import { Tools } from "./tools.ts";
import { Zoom } from "./zoom.ts";

/** Beyond these, rings and labels on chosen points would only blot the map. */
const MOST_RINGS = 2000;
const MOST_NAMED = 12;

export class ConfigurationPlot extends Plot {
  readonly projection = new Projection(this.store);
  private readonly pointer: Pointer = new Pointer(this);
  readonly zoom: Zoom = new Zoom(
    this.canvas,
    this.projection,
    () => this.pointer.isBusy,
    () => this.redraw(),
  );
  readonly tools = new Tools(this.store, this.zoom);
  radius = 0;
  private readonly labels = new Labels(this.store, this.projection);
  private readonly raster = new Raster();
  private readonly legend = element("div", "legend");
  private colored: { by: Coloring | null; dark: boolean; colors: string[] } | null = null;
  private refused: number | null = null;

  constructor(store: Store) {
    super(store, "Configuration", KEY_HELP);
    this.heading.append(this.tools.node);
    this.node.append(this.legend);
    listenToKeys(this);
    // For programs that drive the page: where a point is drawn.
    Object.assign(this.canvas, { locate: (point: number) => this.projection.spot(point) });
  }

  protected inputs(): unknown[] {
    const { scene, parts, hovered, hold, pointedAt, brush, view, layers } = this.store;
    const pairs = [pointedAt, parts.probed, brush, brush && parts.shepard, parts.brushed];
    const pointer = [hovered, hold, parts.selected, String(view)];
    return [scene, parts.map, ...pointer, ...pairs, ...layers.values()];
  }

  /** Holds a point on this pixel, or the nearest that is in sight. */
  carry(point: number, [x, y]: Spot): void {
    const { store } = this;
    const inside = (value: number, size: number) => Math.max(6, Math.min(size - 6, value));
    if (store.scene.locked) {
      this.refused = point;
      this.redraw();
    } else if (store.parts.map) {
      const spot: Spot = [inside(x, this.width), inside(y, this.height)];
      store.drag(point, this.projection.positionAt(point, spot, store.parts.map));
    }
  }

  protected draw(theme: Theme): void {
    const { pen, store, projection } = this;
    const { map } = store.parts;
    if (!map) return;
    const size = [this.width, this.height];
    const moving = projection.advance(map, this.width, this.height);
    if (moving) this.redraw();
    this.canvas.setAttribute("aria-busy", String(moving));
    this.radius = pointRadius(store.scene.count, projection.zoom.k);
    const style = this.pointStyle(theme, map);
    const many = store.scene.count > MOST_CIRCLES;
    const looks = [store.scene, store.parts.selected, style.sizes];
    if (many) this.raster.draw(pen, theme, projection, style, looks);
    const layers = [...store.layers.values()];
    drawMarks(pen, theme, layers, projection, "under", store.hold !== null);
    this.drawPairs(theme);
    if (!many) drawCircles(pen, theme, projection, style);

    const { pair, active, hold, selected } = store;
    const pinned = [...map.pinned, ...(hold?.group ?? [])];
    const lit = pair ? [pair.first, pair.second] : active === null ? [] : [active];
    this.drawRings(map.omitted, theme.muted, 0, 1);
    this.drawRings(selected, theme.ink, 1, 1);
    this.drawPins(pinned, theme);
    this.drawRings(lit, theme.highlight, 3, 2);
    const named = [lit.length > 1 ? lit : [], pinned, [...selected]];
    const urgent = named.filter((points) => points.length <= MOST_NAMED).flat();
    const taken = this.labels.draw(pen, theme, size, this.radius, urgent);
    drawMarks(pen, theme, layers, projection, "over", hold !== null, taken);
    drawScaleBar(pen, theme, projection.scale, this.height);
    if (map.dimensions > 2) drawCompass(pen, theme, store.view, size);
    this.drawLasso(theme);
    this.tools.update();
    this.describeHovered(map);
  }

  private pointStyle(theme: Theme, map: MapPart): PointStyle {
    const { scene, layers, selected } = this.store;
    const { coloring, count } = scene;
    if (this.colored?.by !== coloring || this.colored.dark !== theme.dark) {
      const colors = palette(theme, coloring);
      this.colored = { by: coloring, dark: theme.dark, colors };
      this.legend.replaceChildren(...(coloring ? legendEntries(this.store, coloring, colors) : []));
    }
    let faint: Uint8Array | null = null;
    if (selected.length > 1 || map.omitted.length) {
      faint = new Uint8Array(count).fill(Number(selected.length > 1));
      for (const i of selected) faint[i] = 0;
      for (const i of map.omitted) faint[i] = 1;
    }
    const sizes = [...layers.values()].findLast((layer) => layer.sizes)?.sizes ?? null;
    const codes = coloring?.codes ?? null;
    return { radius: this.radius, sizes, codes, colors: this.colored.colors, faint };
  }

  private drawPairs(theme: Theme): void {
    const { pen, projection, store } = this;
    const join = (first: number, second: number) => {
      pen.beginPath();
      pen.moveTo(...projection.spot(first));
      pen.lineTo(...projection.spot(second));
      pen.stroke();
    };
    pen.strokeStyle = theme.highlight;
    const brushed = brushedPairs(store);
    if (brushed) {
      pen.lineWidth = 1;
      pen.globalAlpha = Math.min(0.8, 8 * brushed.indices.length ** -0.7);
      for (const i of brushed.indices) join(brushed.pairs.first[i], brushed.pairs.second[i]);
      pen.globalAlpha = 1;
    }
    pen.lineWidth = 2;
    if (store.pair) join(store.pair.first, store.pair.second);
  }

  private drawRings(points: number[] | Int32Array, color: string, gap: number, width: number) {
    const { pen, projection } = this;
    if (points.length > MOST_RINGS) return;
    pen.beginPath();
    for (const i of points) addCircle(pen, ...projection.spot(i), this.radius + gap);
    pen.strokeStyle = color;
    pen.lineWidth = width;
    pen.stroke();
  }

  /** A pin is a ring with a needle stuck into it. */
  private drawPins(points: number[], theme: Theme): void {
    const { pen, projection } = this;
    this.drawRings(points, theme.ink, points.length > MOST_NAMED ? 0.5 : 2, 1.25);
    if (points.length > MOST_NAMED) return;
    pen.beginPath();
    for (const i of points) {
      const [x, y] = projection.spot(i);
      pen.moveTo(x, y);
      pen.lineTo(x - 6, y - 12);
      addCircle(pen, x - 6, y - 12, 2.2);
    }
    pen.fillStyle = theme.ink;
    pen.fill();
    pen.stroke();
  }

  private drawLasso(theme: Theme): void {
    const { pen } = this;
    if (!this.pointer.lasso) return;
    pen.beginPath();
    for (const spot of this.pointer.lasso) pen.lineTo(...spot);
    pen.fillStyle = `${theme.accent}22`;
    pen.fill();
    pen.strokeStyle = theme.accent;
    pen.lineWidth = 1;
    pen.stroke();
  }

  private describeHovered(map: MapPart): void {
    const { store } = this;
    const { hovered, scene } = store;
    if (this.refused !== hovered) this.refused = null;
    if (hovered === null || store.hold) {
      this.tell("");
      return;
    }
    const { coloring } = scene;
    const facts = [
      scene.labels ? store.label(hovered) : `Row ${hovered}`,
      coloring &&
        "categories" in coloring &&
        `${coloring.name}: ${coloring.categories[coloring.codes[hovered]]}`,
      map.omitted.includes(hovered) && "left out",
      !scene.locked && map.pinned.includes(hovered) && "double-click to release",
      this.refused !== null && scene.locked,
    ];
    this.tell(facts.filter(Boolean).join(" · "), this.projection.spot(hovered));
  }
}
