/** What the browser and Python say to each other. Mirrors mdswidget/display/messages.py. */

import type { Encoding, Layer } from "../overlays/types.ts";

export type { Layer, Mark, Role } from "../overlays/types.ts";

export type Floats = Float32Array | Float64Array;
export type Range = [low: number, high: number];
/** A rectangle of the Shepard diagram, in the units of its axes. */
export type Region = { x: Range; y: Range };

/** What does not change as the map moves. */
export interface Scene extends Encoding {
  count: number;
  /** Null when the objects are known only by their row numbers. */
  labels: string[] | null;
  /** Null without pictures. Another number means other pictures. */
  pictures: number | null;
  /** Set where points cannot be moved: a drag shows this sentence. */
  locked: string | null;
}

export interface MapPart {
  /** count × dimensions, by rows. */
  coordinates: Floats;
  dimensions: number;
  /** dimensions × 3, by rows: how far each axis points across, up and out of the screen. */
  view: number[];
  /** Changes when the map is replaced rather than moved. */
  epoch: number;
  pinned: Int32Array;
  omitted: Int32Array;
}

export interface Pairs {
  first: Int32Array;
  second: Int32Array;
  x: Floats;
  y: Floats;
}

export type Curve = { x: Floats; y: Floats };

export interface ShepardPart extends Region {
  xTitle: string;
  /** Follows a dissimilarity in a sentence: "km in the data". */
  given: string;
  caption: string;
  curve: Curve;
  /** Set between the halves of a non-metric step. After a regression, the curve `before` it. */
  half?: { id: number; before: Curve | null } | null;
  /** Pairs that the browser can hit-test by itself. Without them it asks Python. */
  dots: Pairs | null;
  /** size × size shades, from the bottom row up. Drawn in place of the dots. */
  density: { size: number; shades: Uint8Array } | null;
}

export interface Status {
  activity: string;
  progress: number | null;
  error: string;
}

/** The pairs of one point, or else of the selection. */
export interface Lit {
  point: number | null;
  /** Pairs of two selected points; all of a single point's. */
  within: Pairs;
  /** Pairs of a selected point and another. */
  across: Pairs | null;
}

export interface ReadoutPart {
  headline: string;
  /** Whatever shapes the figures, such as "without Athens". */
  conditions: string[];
  details: string[];
  /** One line on what was read. */
  reading: string;
  notes: string[];
}

/** The bytes of a picture, in a format that browsers read. Empty if it could not be made. */
export type PictureFile = Uint8Array<ArrayBuffer>;

export interface TooltipPart {
  point: number;
  fields: [name: string, text: string][];
  picture: PictureFile | null;
}

export interface Parts {
  map: MapPart;
  /** The titles of the map's axes, across and up, where they mean something. */
  axes: [string, string] | null;
  selected: Int32Array;
  shepard: ShepardPart;
  /** These three stand in for hit tests where the diagram has no dots. */
  lit: Lit | null;
  probed: Pairs | null;
  brushed: { pairs: Pairs; count: number; estimated: boolean } | null;
  /** The one pair that stays marked. */
  chosen: Pairs | null;
  tooltip: TooltipPart | null;
  readout: ReadoutPart;
  status: Status;
  /** These two are sent once, and are in no whole frame. */
  found: Int32Array;
  pictures: { points: Int32Array; files: PictureFile[] };
}

export interface Frame {
  serial: number;
  /** Only those that changed. */
  parts: Partial<Parts>;
  /** Every overlay that is on; null for one that did not change. */
  layers: Record<string, Layer | null>;
}

export type Input =
  | { type: "hold"; point: number; position: number[] }
  | { type: "drop" }
  | { type: "release"; points: Int32Array | null }
  | { type: "select"; points: Int32Array }
  | { type: "turn"; matrix: number[] }
  | { type: "undo" }
  | { type: "hover"; point: number | null }
  | { type: "pair"; pair: [number, number] | null }
  | { type: "probe"; region: Region | null }
  | { type: "brush"; region: Region | null }
  | { type: "choose"; pair: [number, number] | null }
  | { type: "search"; text: string }
  | { type: "pictures"; points: Int32Array }
  | { type: "click"; layer: string; name: string; item: number };

export interface Request {
  client: string;
  id: number;
  /** Asks for every part, changed or not. */
  full: boolean;
  inputs: Input[];
}

export interface Reply {
  type: "frame";
  frame: Frame;
  client: string;
  id: number;
  /** Milliseconds that the kernel spent. */
  spent: number;
  /** Milliseconds until another frame is worth asking for; null at rest. */
  next: number | null;
}

export type Message =
  | Reply
  | { type: "scene"; scene: Scene }
  /** A whole frame that nobody asked for, as a saved notebook holds. */
  | { type: "settled"; frame: Frame }
  /** There is news, so a frame is worth asking for. */
  | { type: "wake" }
  | { type: "status"; status: Status }
  /** No request will be answered again. */
  | { type: "gone" };

/** What computes the frames: the kernel, or the solver in an exported page. */
export interface Backend {
  /** Each request gets a reply, in order. */
  send(request: Request): void;
  /** Passes on the scene at once, and every message after it. */
  listen(receive: (message: Message) => void): void;
}
