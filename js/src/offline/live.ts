/** What can be done to a page's map, and undone. Follows the rules of mdswidget/model/live.py. */

import { multiply } from "../plots/configuration/turning.ts";
import { type Challenge, type Contents, type StoredMap, sameChoice } from "./contents.ts";
import type { Kernels } from "./module.ts";
import { type Coordinates, Solver } from "./solver.ts";

const MOST_UNDONE = 100;
/** Steps of one gesture, such as a sweep of a slider, are undone together. In milliseconds. */
const GESTURE = 1000;
const NO_ROWS = new Int32Array();

export interface State {
  stored: StoredMap;
  /** The very array of the stored map, until a point moves. */
  coordinates: Coordinates;
  view: number[];
  pinned: Int32Array;
  relaxing: boolean;
  /** Paused for Place it yourself. Unlike the reader's pause, this ends with the exercise. */
  suspended: boolean;
  challenge: Challenge | null;
}

function stateOf(stored: StoredMap): State {
  const { coordinates, view, pinned } = stored.parts.map;
  return { stored, coordinates, view, pinned, relaxing: false, suspended: false, challenge: null };
}

export class LiveMap {
  state: State;
  selected: Int32Array;
  held: number | null = null;
  /** Rises when the map is replaced rather than moved. */
  epoch = 0;
  private pausedByHand: boolean;
  private carried: Iterable<number> = [];
  private beforeChallenge: State | null = null;
  private readonly history: State[] = [];
  private gesture: { name?: string; time: number } = { time: 0 };
  private loaded: { stored: StoredMap; solver: Solver } | null = null;
  private readonly maps: StoredMap[];
  private readonly kernels: Kernels | null;

  constructor({ maps, opening }: Contents, kernels: Kernels | null) {
    const { relaxing, suspended, challenge } = opening;
    this.maps = maps;
    this.kernels = kernels;
    this.state = { ...stateOf(maps[0]), relaxing, suspended, challenge };
    this.selected = opening.selected;
    this.pausedByHand = opening.paused && !suspended;
  }

  /** Null where points cannot be moved. Memory holds one map's solver at a time. */
  get solver(): Solver | null {
    const { stored } = this.state;
    if (!stored.live || !this.kernels) return null;
    if (this.loaded?.stored !== stored)
      this.loaded = { stored, solver: new Solver(this.kernels, stored.live.solver) };
    return this.loaded.solver;
  }

  get descends(): boolean {
    return this.state.stored.live?.descends ?? false;
  }

  get paused(): boolean {
    return this.pausedByHand || this.state.suspended;
  }

  get working(): boolean {
    return this.state.relaxing && !this.paused;
  }

  get placing(): boolean {
    return this.state.challenge?.finished === false;
  }

  get moved(): boolean {
    return this.state.coordinates !== this.state.stored.parts.map.coordinates;
  }

  get canUndo(): boolean {
    return this.history.length > 0;
  }

  get stress(): number {
    return this.solver?.read(this.state) ?? Number.NaN;
  }

  private get fitted(): StoredMap {
    return this.maps.findLast((map) => sameChoice(map, this.state.stored)) as StoredMap;
  }

  // From one state to the next

  private update(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
  }

  private remember(name?: string): void {
    const last = this.gesture;
    this.gesture = { name, time: performance.now() };
    if (name && name === last.name && this.gesture.time - last.time < GESTURE) return;
    if (this.history.push(this.state) > MOST_UNDONE) this.history.shift();
  }

  private enter(changes: Partial<State>): void {
    this.held = null;
    this.epoch++;
    // A new array of pins has the solver take a new grip.
    this.update({ ...changes, pinned: (changes.pinned ?? this.state.pinned).slice() });
  }

  private restore(changes: Partial<State>, gesture?: string): void {
    this.remember(gesture);
    this.enter(changes);
  }

  undo(): void {
    this.gesture = { time: 0 };
    if (this.canUndo) this.enter(this.history.pop() as State);
  }

  show(stored: StoredMap, gesture?: string): void {
    if (stored === this.state.stored) return;
    const { dimensions } = this.state.stored;
    const view = stored.dimensions === dimensions ? this.state.view : stored.parts.map.view;
    this.restore({ ...stateOf(stored), view }, gesture);
  }

  reset(): void {
    this.restore({ ...stateOf(this.fitted), pinned: NO_ROWS });
  }

  // Driving the descent

  advance(milliseconds: number, mostSteps = Infinity): void {
    const { coordinates, done } = (this.solver as Solver).step(this.state, milliseconds, mostSteps);
    this.update({ coordinates, relaxing: !done });
    const { challenge } = this.state;
    if (done && challenge?.finished)
      this.update({ challenge: { ...challenge, result: this.stress } });
  }

  pause(paused: boolean): void {
    const { suspended, challenge } = this.state;
    this.pausedByHand = paused;
    if (paused) return;
    if (suspended) this.remember();
    this.update({
      suspended: false,
      challenge: challenge && { ...challenge, finished: true },
      relaxing: this.descends && (this.moved || this.state.stored !== this.fitted),
    });
  }

  step(): void {
    const { suspended, challenge } = this.state;
    if (!suspended) this.pause(true);
    this.remember();
    if (challenge && this.placing)
      this.update({ challenge: { ...challenge, steps: challenge.steps + 1 } });
    this.advance(Infinity, 1);
  }

  /** A random map of the stored one's centre and size, but for the points that are `kept`. */
  private scattered(kept: Iterable<number>): Coordinates {
    const { stored, coordinates } = this.state;
    const { centre, radius } = stored.live as NonNullable<StoredMap["live"]>;
    const reach = radius * Math.sqrt(3 / centre.length);
    const place = (_: number, i: number) =>
      centre[i % centre.length] + reach * (2 * Math.random() - 1);
    const fixed = [...kept, ...stored.parts.map.omitted];
    return this.withRows(Float64Array.from(coordinates, place), fixed, coordinates);
  }

  private withRows(into: Coordinates, points: Iterable<number>, from: Coordinates): Coordinates {
    const k = this.state.stored.dimensions;
    for (const point of points) into.set(from.subarray(k * point, k * (point + 1)), k * point);
    return into;
  }

  shuffle(): void {
    const coordinates = this.scattered(this.state.pinned);
    this.restore({ coordinates, relaxing: true, suspended: false, challenge: null });
  }

  // Place it yourself

  scramble(): void {
    if (!this.state.challenge) this.beforeChallenge = this.state;
    const goal = this.state.challenge?.goal ?? this.fitted.live?.stress ?? 0;
    const challenge = { goal, reached: null, steps: 0, finished: false, result: null };
    const coordinates = this.scattered([]);
    this.restore({ coordinates, pinned: NO_ROWS, relaxing: true, suspended: true, challenge });
  }

  endChallenge(): void {
    const before = this.beforeChallenge;
    if (!this.state.challenge) return;
    if (before && sameChoice(before.stored, this.state.stored)) this.restore(before);
    else this.reset();
  }

  // Moving points by hand

  /** Pins a point at a position. A selection that it belongs to comes along. */
  hold(point: number, position: number[]): void {
    const { stored, coordinates: before, pinned, challenge } = this.state;
    const k = stored.dimensions;
    if (!stored.live || position.length !== k) return;
    if (this.held !== point) {
      this.remember();
      this.held = point;
      this.carried = this.selected.includes(point) ? this.selected : [point];
      this.update({
        pinned: Int32Array.from(new Set([...pinned, ...this.carried])).sort(),
        challenge: this.placing ? challenge : null,
      });
      this.solver?.take(this.state);
    }
    const coordinates = new Float64Array(before);
    for (const each of this.carried)
      for (const [axis, place] of position.entries())
        coordinates[k * each + axis] += place - before[k * point + axis];
    this.update({ coordinates, relaxing: this.descends });
  }

  drop(): void {
    const { challenge } = this.state;
    // The map is paused, so a placed point stays without a pin.
    if (this.held !== null && challenge)
      this.update({ challenge: { ...challenge, reached: this.stress }, pinned: NO_ROWS });
    this.held = null;
  }

  release(points: Int32Array | null): void {
    const { pinned: before, coordinates: now } = this.state;
    const freed = new Set(points ?? before);
    const pinned = before.filter((point) => !freed.has(point));
    if (pinned.length === before.length) return;
    const home = this.fitted;
    // With no descent, nothing takes a freed point home but the fit itself.
    if (this.descends) {
      this.remember();
      this.held = null;
      this.update({ pinned, relaxing: true });
    } else {
      const fitted = home.parts.map.coordinates;
      const coordinates = pinned.length
        ? this.withRows(new Float64Array(fitted), pinned, now)
        : fitted;
      this.restore({ stored: home, coordinates, pinned });
    }
  }

  /** Turns the view by a 3 × 3 matrix on (across, up, out). */
  turn(matrix: number[]): void {
    this.restore({ view: multiply(this.state.view, matrix) });
  }
}
