/** What an exported page holds. Mirrors mdswidget/export/page.py and packing.py. */

import { unpack } from "../link/codec.ts";
import type { Parts, ReadoutPart, Scene } from "../link/messages.ts";
import type { Layer } from "../overlays/types.ts";
import type { HeldPoints } from "../points.ts";
import type { StoredSolver } from "./solver.ts";

export interface Choice {
  /** The method's title, or the name of a map that was made elsewhere. */
  name: string;
  dimensions: number;
  neighbours: number | null;
}

/** A map that Python made, with all that is shown of it until a point moves. */
export interface StoredMap extends Choice {
  parts: Pick<Parts, "map" | "axes" | "readout" | "shepard">;
  layers: Record<string, Layer>;
  /** Null where points cannot be moved. Otherwise the kernels fill in the Shepard diagram. */
  live: Live | null;
}

export interface Live {
  solver: StoredSolver;
  /** Whether free points go downhill in stress. */
  descends: boolean;
  stress: number;
  /** The points' mean, and their root mean square distance from it. */
  centre: number[];
  radius: number;
  /** The read-out once a point has moved, whose headline lacks its figure. */
  readout: ReadoutPart;
  /** The word for a stress is that of the first limit which it does not pass. */
  verdicts: [limit: number, word: string][];
}

export interface Challenge {
  goal: number;
  reached: number | null;
  steps: number;
  finished: boolean;
  result: number | null;
}

type Texts = Record<string, string>;

export interface Contents {
  scene: Scene;
  points: HeldPoints;
  /** The first was on screen. Of those with the same choice, the last is the fitted one. */
  maps: StoredMap[];
  /** The order of the method menu. */
  names: string[];
  opening: {
    selected: Int32Array;
    paused: boolean;
    suspended: boolean;
    relaxing: boolean;
    challenge: Challenge | null;
    overlays: string[];
  };
  /** The title of each overlay on offer, by its name. */
  overlays: Texts;
  springs: { texts: Texts; mostDrawn: number; balanced: number; slight: number };
  placing: { texts: Texts; same: number; rounding: number };
  /** Of a percentage: the usual, and below 1%. */
  decimals: [number, number];
  notice: string;
  module: Uint8Array<ArrayBuffer> | null;
}

/** The bytes are the length of a JSON header, the header, and then each distinct buffer. */
export function readContents(bytes: ArrayBuffer): Contents {
  let at = 4 + new DataView(bytes).getUint32(0, true);
  const { content, buffers, sizes } = JSON.parse(new TextDecoder().decode(bytes.slice(4, at)));
  const distinct = sizes.map((size: number) => {
    at += size;
    return new DataView(bytes, at - size, size);
  });
  return unpack({ content, buffers: buffers.map((index: number) => distinct[index]) });
}

export function sameChoice(one: Choice, other: Choice): boolean {
  return (["name", "dimensions", "neighbours"] as const).every((key) => one[key] === other[key]);
}
