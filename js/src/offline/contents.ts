/** What an exported page holds. Mirrors mdswidget/widget/sharing/page.py. */

import type { Packed } from "../link/codec";

/** A packed message whose buffers are numbers in the page's one list. */
export interface Pooled {
  content: unknown;
  buffers: number[];
}

export interface Choice {
  method: string;
  n_components: number;
  n_neighbors: number | null;
}

export interface StoredMap extends Choice {
  parts: Pooled;
}

export interface Contents {
  scene: Pooled;
  /** The first is the one that was on screen. */
  maps: StoredMap[];
  methods: Record<string, string>;
  notice: string;
  buffers: string[];
}

const fromBase64 = (text: string) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0));

export function readContents(text: string): Promise<Contents> {
  const stream = new Blob([fromBase64(text)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("gzip"))).json();
}

export function withBuffers({ content, buffers }: Pooled, pool: string[]): Packed {
  return { content, buffers: buffers.map((index) => fromBase64(pool[index])) };
}
