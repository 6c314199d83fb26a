/** What the browser and Python say to each other. Mirrors mdswidget/display/messages.py. */

export type Range = [low: number, high: number];
/** A rectangle of the Shepard diagram, in the units of its axes. */
export type Region = { x: Range; y: Range };

export type Coloring =
  | { name: string; codes: Int32Array; categories: string[] }
  | { name: string; codes: Int32Array; ends: [string, string] };

/** What does not change as the map moves. */
export interface Scene {
  count: number;
  /** Null when the objects are known only by their row numbers. */
  labels: string[] | null;
  coloring: Coloring | null;
  /** Set where points cannot be moved: a drag shows this sentence. */
  locked: string | null;
}

export interface MapPart {
  /** count × dimensions, by rows. */
  coordinates: Float32Array;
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
  x: Float32Array;
  y: Float32Array;
}

export type Curve = { x: Float32Array; y: Float32Array };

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

export type Role = "ink" | "muted" | "accent" | "highlight" | "long" | "short";

export interface Mark {
  kind: "segments" | "arrows" | "lines" | "polygons" | "dots" | "text";
  /** A vertex lies at its point, if any, plus its offset in map coordinates, if any. */
  points: Int32Array | null;
  offsets: Float32Array | null;
  /** Where each item's vertices begin; one more entry marks the end. */
  starts: Int32Array;
  /** A role, or the number of a category. */
  color: Role | number;
  /** These two hold one value for each item, or one for all. */
  weight: Float32Array;
  opacity: Float32Array;
  dashed: boolean;
  /** Whether lines go over the points, as the other kinds do. */
  over: boolean;
  texts: string[] | null;
  /** Items of a named mark can be clicked. */
  name: string | null;
}

export interface Layer {
  caption: string;
  marks: Mark[];
  /** Each point's radius, as a multiple of the usual. */
  sizes: Float32Array | null;
  /** count × 3, within the unit ball: places for a view of the data beside the map. */
  cloud: Float32Array | null;
  /** Whether the marks go in that view too. */
  inCloud: boolean;
}

export interface Status {
  activity: string;
  progress: number | null;
  error: string;
}

export interface Parts {
  map: MapPart;
  selected: Int32Array;
  shepard: ShepardPart;
  lit: Pairs | null;
  probed: Pairs | null;
  brushed: { pairs: Pairs; count: number; estimated: boolean } | null;
  readout: { stress: string; details: string[]; notes: string[] };
  status: Status;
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
