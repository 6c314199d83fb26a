/** Answers the plots in a page, as mdswidget/widget/loop.py does in a notebook. */

import { counted, watchValues } from "../dom.ts";
import type { Backend, Input, Message, Parts, ReadoutPart, Request } from "../link/messages.ts";
import type { Layer } from "../overlays/types.ts";
import { aboutPoints } from "../points.ts";
import type { Contents } from "./contents.ts";
import { PLACING, percent, placingLayer, SPRINGS, springsLayer } from "./layers.ts";
import type { LiveMap } from "./live.ts";
import { pairsOf, shepardOf, springsOf } from "./pairs.ts";

/** Milliseconds of work in a frame, with a point held and without. */
const [DRAG_SLICE, IDLE_SLICE] = [3, 50];
/** A small map would settle within one frame, so its first steps are shown one by one. */
const [SMALL, SHOWN_STEPS, STEP_TIME] = [500, 60, 25];

export class PageBackend implements Backend {
  /** The names of those that are switched on. */
  readonly overlays: Set<string>;
  private readonly contents: Contents;
  private readonly live: LiveMap;
  private readonly afterFrame: () => void;
  private receive: (message: Message) => void = () => {};
  private serial = 0;
  private stepsShown = 0;
  private hovered: number | null = null;
  private parts: Partial<Parts> = {};
  private layers: Record<string, Layer> = {};
  private watchers: Record<string, (inputs: unknown[]) => boolean> = {};

  constructor(contents: Contents, live: LiveMap, afterFrame: () => void) {
    this.contents = contents;
    this.live = live;
    this.afterFrame = afterFrame;
    this.overlays = new Set(contents.opening.overlays);
  }

  listen(receive: (message: Message) => void): void {
    this.receive = receive;
    receive({ type: "scene", scene: this.contents.scene });
  }

  /** After an action that the plots don't know of. */
  wake(): void {
    this.stepsShown = 0;
    this.receive({ type: "wake" });
  }

  send({ client, id, full, inputs }: Request): void {
    const began = performance.now();
    if (full) this.watchers = {};
    const answers: Partial<Parts> = Object.assign({}, ...inputs.map((input) => this.apply(input)));
    const next = this.work();
    const parts = { ...answers, ...this.changedParts() };
    const frame = { serial: ++this.serial, parts, layers: this.changedLayers() };
    this.parts = { ...this.parts, ...parts };
    this.afterFrame();
    this.receive({ type: "frame", frame, client, id, spent: performance.now() - began, next });
  }

  private apply(input: Input): Partial<Parts> {
    const { live, contents } = this;
    const parts = aboutPoints(input, contents.scene, contents.points);
    if (parts.selected) live.selected = parts.selected;
    else if (input.type === "select") live.selected = input.points;
    else if (input.type === "hover") this.hovered = input.point;
    else if (input.type === "hold") live.hold(input.point, input.position);
    else if (input.type === "drop") live.drop();
    else if (input.type === "release") live.release(input.points);
    else if (input.type === "turn") live.turn(input.matrix);
    else if (input.type === "undo") live.undo();
    return parts;
  }

  /** Returns the milliseconds until there is more to do, or null at rest. */
  private work(): number | null {
    const { live } = this;
    this.stepsShown = live.working && live.held === null ? this.stepsShown + 1 : 0;
    if (!live.working) return null;
    const showing =
      live.held === null && this.contents.scene.count <= SMALL && this.stepsShown < SHOWN_STEPS;
    if (live.held !== null) live.advance(DRAG_SLICE, 3);
    else live.advance(IDLE_SLICE, showing ? 1 : Infinity);
    return live.working ? STEP_TIME * Number(showing) : null;
  }

  private hasChanged(name: string, ...inputs: unknown[]): boolean {
    this.watchers[name] ??= watchValues();
    return this.watchers[name](inputs);
  }

  /** The point that is held or hovered, or else the only one selected. */
  private get point(): number | null {
    const { held, selected } = this.live;
    return held ?? this.hovered ?? (selected.length === 1 ? selected[0] : null);
  }

  private changedParts(): Partial<Parts> {
    const { live, point } = this;
    const { solver, epoch, selected, paused } = live;
    const { stored, coordinates, view, pinned, challenge } = live.state;
    const parts: Partial<Parts> = {};
    const put = <Name extends keyof Parts>(name: Name, on: unknown[], make: () => Parts[Name]) => {
      if (this.hasChanged(name, ...on)) parts[name] = make();
    };
    const moving = live.working || live.held !== null;
    const asFitted = !live.moved && String(view) === String(stored.parts.map.view);
    put("selected", [selected], () => selected);
    put("status", [paused], () => ({
      activity: paused ? "Paused" : "",
      progress: null,
      error: "",
    }));
    put("axes", [stored, asFitted], () => (asFitted ? stored.parts.axes : null));
    put("readout", [coordinates, pinned, challenge], () => this.readout());
    put("map", [coordinates, view, pinned, epoch], () => ({
      ...stored.parts.map,
      ...{ coordinates, view, pinned, epoch },
    }));
    put("shepard", [coordinates, moving], () => {
      if (!solver) return stored.parts.shepard;
      solver.read(live.state);
      const { y } = this.parts.shepard ?? stored.parts.shepard;
      return shepardOf(solver, coordinates, { ...stored.parts.shepard, y }, moving);
    });
    put("lit", [point, point === null || coordinates], () =>
      solver && point !== null
        ? { point, within: pairsOf(solver, coordinates, point), across: null }
        : null,
    );
    return parts;
  }

  private readout(): ReadoutPart {
    const { live } = this;
    const { decimals } = this.contents;
    const { stored, pinned, challenge } = live.state;
    let { readout } = stored.parts;
    if (live.moved && stored.live) {
      const { stress } = live;
      const verdict = stored.live.verdicts.find(([limit]) => stress <= limit)?.[1] ?? "";
      const headline = `${stored.live.readout.headline} ${percent(stress, decimals)} ${verdict}`;
      readout = { ...stored.live.readout, headline: headline.trim() };
    }
    const conditions = [...readout.conditions];
    if (challenge) conditions.unshift(`best known ${percent(challenge.goal, decimals)}`);
    if (pinned.length && !live.placing)
      conditions.push(`${counted(pinned.length, "point")} pinned`);
    return { ...readout, conditions };
  }

  /** Whether an overlay applies to the map that is shown. */
  offers(name: string): boolean {
    const { stored } = this.live.state;
    if (!stored.live) return name in stored.layers;
    return name === SPRINGS || (name === PLACING ? stored.live.descends : name in stored.layers);
  }

  private changedLayers(): Record<string, Layer | null> {
    const { live, contents, point, layers: before } = this;
    const { solver, state } = live;
    const { stored, coordinates, challenge } = state;
    const changed: Record<string, Layer | null> = {};
    this.layers = {};
    for (const name of [...this.overlays].filter((each) => this.offers(each))) {
      const put = (on: unknown[], make: () => Layer) => {
        const fresh = this.hasChanged(`layer ${name}`, ...on) || !before[name];
        this.layers[name] = fresh ? make() : before[name];
        changed[name] = fresh ? this.layers[name] : null;
      };
      if (solver && name === SPRINGS) {
        put([point, coordinates], () => {
          const found = point === null ? null : springsOf(solver, coordinates, live.stress, point);
          const label = contents.scene.labels?.[point ?? 0] ?? `object ${point}`;
          return springsLayer(contents, found, label, stored.live?.radius ?? 0);
        });
      } else if (solver && name === PLACING) {
        put([challenge], () => placingLayer(contents, challenge));
      } else {
        const layer = stored.layers[name];
        const stale = live.moved && !layer.follows;
        const why = "is hidden, since it needs Python to follow the points. Undo brings it back.";
        // Without its key the plot would grow, and jump under the pointer.
        put([layer, stale], () =>
          stale ? { ...layer, marks: [], caption: `${layer.title} ${why}` } : layer,
        );
      }
    }
    return changed;
  }
}
