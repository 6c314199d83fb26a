/** What Python's layers send. Mirrors marks.py, drawing.py and encoding.py in mdswidget/layers. */

export type Role = "ink" | "muted" | "accent" | "highlight" | "long" | "short";
/** A colour of the theme, or one for a light background and one for a dark. */
export type Color = Role | [light: string, dark: string];

export interface Look {
  kind: "segments" | "arrows" | "lines" | "polygons" | "dots" | "text";
  color: Color;
  /** Pixels on and off, by turns. */
  dash: number[];
  /** The shape of dots. */
  symbol: number;
}

export interface Mark extends Look {
  /** A vertex lies at its point, if any, plus its offset in map coordinates, if any. */
  points: Int32Array | null;
  offsets: Float32Array | null;
  /** Where each item's vertices begin; one more entry marks the end. */
  starts: Int32Array;
  /** These two hold one value for each item, or one for all. */
  weight: Float32Array;
  opacity: Float32Array;
  /** Whether lines go over the points, as the other kinds do. */
  over: boolean;
  /** Whether the view of the whole map makes room for it. */
  framed: boolean;
  texts: string[] | null;
  /** Items of a named mark can be clicked. */
  name: string | null;
}

export interface Colors {
  name: string;
  /** Each point's place in `light` and `dark`; -1 where its value is missing. */
  codes: Int32Array;
  light: string[];
  dark: string[];
  /** One of these two is null. */
  categories: string[] | null;
  ends: [low: string, high: string] | null;
}

export interface Shapes {
  name: string;
  /** Each point's place in `categories` and `symbols`; -1 where it has none. */
  codes: Int32Array;
  categories: string[];
  symbols: number[];
}

export interface Sizes {
  name: string;
  /** Of each point, as a multiple of the usual. */
  radii: Float32Array;
  key: [text: string, radius: number][];
}

export interface Encoding {
  colors: Colors | null;
  shapes: Shapes | null;
  sizes: Sizes | null;
}

export interface Layer {
  title: string;
  caption: string;
  marks: Mark[];
  key: (Look & { text: string })[];
  keyTitle: string;
  /** These two take the place of the points' own. */
  colors: Colors | null;
  sizes: Sizes | null;
  /** count × 3, within the unit ball: places for a view of the data beside the map. */
  cloud: Float32Array | null;
  /** Whether the marks go in that view too. */
  inCloud: boolean;
  /** Whether it stays true as the points move. If not, only Python can bring it up to date. */
  follows: boolean;
  /** Whether it is of the map as it last rested, and so is out of date during a drag. */
  atRest: boolean;
  /** Whether Python draws it again for another hover or selection. */
  needsPointer: boolean;
}
