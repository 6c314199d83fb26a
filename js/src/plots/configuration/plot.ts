/** The map. */

import { clipped, watchValues } from "../../dom.ts";
import type { MapPart } from "../../link/messages.ts";
import { drawMarks } from "../../overlays/draw.ts";
import { highlighted } from "../../overlays/hit.ts";
import { Labels } from "../../overlays/labels.ts";
import type { Store } from "../../store.ts";
import { pointColors, type Theme } from "../../theme.ts";
import { type Box, Plot, type Spot } from "../plot.ts";
import { drawAxisTitles, drawCompass, drawScaleBar } from "./guides.ts";
import { drawLasso, drawPairs, drawRings, MOST_RINGS } from "./highlights.ts";
import { KEY_HELP, listenToKeys } from "./keyboard.ts";
import { Legend } from "./legend.ts";
import { Pointer } from "./pointer.ts";
import { drawOutlines, MOST_OUTLINED, type PointStyle, pointRadius, Raster } from "./points.ts";
import { Projection } from "./projection.ts";
import { Thumbnails } from "./thumbnails.ts";
import { Tools } from "./tools.ts";
import { Zoom } from "./zoom.ts";

export class ConfigurationPlot extends Plot {
  readonly projection = new Projection(this.store);
  private readonly pointer: Pointer = new Pointer(this);
  readonly zoom: Zoom = new Zoom(
    this.canvas,
    this.projection,
    () => this.pointer.isBusy,
    () => this.redraw(),
  );
  readonly tools = new Tools(this.store, this.zoom, this.canvas, () => this.redraw());
  readonly thumbnails = new Thumbnails(this.store, this.projection, () => this.redraw());
  /** Of a usual point, in pixels. */
  radius = 0;
  private readonly labels = new Labels();
  private readonly raster = new Raster();
  private readonly legend = new Legend(this.store);
  private faint: Uint8Array | null = null;
  private readonly faintChanged = watchValues();
  private revealed = this.store.sought;
  private refused: number | null = null;

  constructor(store: Store) {
    super(store, "Configuration", KEY_HELP);
    this.heading.append(this.tools.node);
    this.body.append(this.legend.node, this.tools.search.node);
    listenToKeys(this);
    // For programs that drive the page: where a point is drawn, and which points have pictures.
    Object.assign(this.canvas, {
      locate: (point: number) => this.projection.spot(point),
      pictured: () => this.thumbnails.shown,
    });
  }

  protected inputs(): unknown[] {
    const { scene, parts, hovered, hold, pointedAt, brush, view, layers, sought, refusal } =
      this.store;
    const pairs = [
      pointedAt,
      parts.probed,
      parts.chosen,
      brush,
      brush && parts.shepard,
      parts.brushed,
    ];
    const pointer = [hovered, hold, parts.selected, parts.tooltip, sought, refusal, String(view)];
    return [scene, parts.map, parts.axes, ...pointer, ...pairs, ...layers.values()];
  }

  /** Holds a point on this pixel, or the nearest that is in sight. */
  carry(point: number, [x, y]: Spot): void {
    const { store } = this;
    const inside = (value: number, size: number) => Math.max(6, Math.min(size - 6, value));
    if (store.refusal) {
      this.refused = point;
      this.redraw();
    } else if (store.parts.map) {
      const spot: Spot = [inside(x, this.width), inside(y, this.height)];
      store.drag(point, this.projection.positionAt(point, spot, store.parts.map));
    }
  }

  protected draw(theme: Theme): void {
    const { pen, store, projection, width, height } = this;
    const { map } = store.parts;
    if (!map) return;
    const moving = projection.advance(map, width, height, theme.calm, performance.now());
    if (moving) this.redraw();
    else if (this.revealed !== store.sought) {
      this.revealed = store.sought;
      this.zoom.reveal(store.sought, width, height);
    }
    this.canvas.setAttribute("aria-busy", String(moving));
    const style = this.pointStyle(theme, map);
    const [layers, dragging] = [[...store.layers.values()], store.hold !== null];
    const many = store.scene.count > MOST_OUTLINED;
    if (many) this.raster.draw(pen, theme, projection, style);
    drawMarks(pen, theme, layers, projection, "under", dragging);
    if (!many) drawOutlines(pen, theme, projection, style);
    const pictures = this.drawThumbnails(theme, style);
    drawPairs(pen, theme, projection, store);
    const urgent = drawRings(pen, theme, projection, store, this.radius, this.legend.isolating);
    const clickable = highlighted(store.layers, this.pointer.mark);
    drawMarks(pen, theme, [...layers, ...clickable], projection, "over", dragging);
    this.labels.draw(pen, theme, {
      projection,
      size: [width, height],
      radius: pictures.length ? this.thumbnails.side / 2 : this.radius,
      layers,
      label: (point) => store.label(point),
      named: store.scene.labels !== null,
      urgent,
      dragging,
      avoid: [...this.drawGuides(theme, map), ...pictures],
    });
    if (this.pointer.lasso) drawLasso(pen, theme, this.pointer.lasso);
    this.tools.update();
    this.describeHovered(map);
  }

  private pointStyle(theme: Theme, { omitted }: MapPart): PointStyle {
    const { scene, encoding, selected } = this.store;
    this.radius = pointRadius(scene.count, this.projection.zoom.k, encoding.shapes !== null);
    this.legend.update(theme, this.radius);
    const grey = this.legend.isolating;
    if (this.faintChanged([selected, grey, String(omitted)])) {
      const fading = selected.length > 1 || grey;
      const faint = new Uint8Array(scene.count).fill(Number(fading));
      for (const i of selected) faint[i] = 0;
      for (const i of omitted) faint[i] = omitted.length > MOST_RINGS ? 1 : 2;
      this.faint = fading || omitted.length ? faint : null;
    }
    return { ...encoding, radius: this.radius, faint: this.faint, grey };
  }

  private drawThumbnails(theme: Theme, { colors }: PointStyle): Box[] {
    if (this.store.scene.pictures === null || !this.tools.showsPictures) {
      this.thumbnails.hide();
      return [];
    }
    const fills = pointColors(theme, colors);
    const colorOf = (point: number) => (colors ? fills[colors.codes[point] + 1] : theme.background);
    return this.thumbnails.draw(this.pen, [this.width, this.height], colorOf);
  }

  private drawGuides(theme: Theme, map: MapPart): Box[] {
    const { pen, store } = this;
    const size = [this.width, this.height];
    const taken = drawScaleBar(pen, theme, this.projection.scale, this.height);
    const { axes } = store.parts;
    if (axes && String(store.view) === String(map.view)) {
      taken.push(...drawAxisTitles(pen, theme, axes, size, taken[0]?.[2] ?? 0));
    }
    if (map.dimensions > 2) taken.push(...drawCompass(pen, theme, store.view, size));
    return taken;
  }

  private describeHovered(map: MapPart): void {
    const { store } = this;
    const { hovered, scene, refusal, parts } = store;
    if (this.refused !== hovered) this.refused = null;
    if (hovered === null || store.hold) {
      this.tooltip.hide();
      return;
    }
    const details = parts.tooltip?.point === hovered ? parts.tooltip : null;
    const classes = [scene.colors, scene.shapes].map((by) => {
      const category = by?.categories?.[by.codes[hovered]];
      return category !== undefined && (by?.name ? `${by.name}: ${category}` : category);
    });
    const facts = [
      scene.labels ? clipped(store.label(hovered), 280) : `Row ${hovered}`,
      ...new Set(classes),
      map.omitted.includes(hovered) && "left out",
      !refusal && map.pinned.includes(hovered) && "double-click to release",
      this.refused !== null && refusal,
    ];
    this.tooltip.show(facts.filter(Boolean).join(" · "), this.projection.spot(hovered), details);
  }
}
