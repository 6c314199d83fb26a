/**
 * Arrays travel as binary buffers, and the JSON beside them says where each belongs.
 * Mirrors mdswidget/display/codec.py.
 */

/** Rows are sent as one bit each from this many on, since Jupyter takes at most 10 MiB. */
const MOST_LISTED = 100_000;

export interface Packed {
  content: unknown;
  buffers: ArrayBufferView[];
}

const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  uint8: Uint8Array,
};

export function unpack<T>({ content, buffers }: Packed): T {
  const visit = (value: unknown): unknown => {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(visit);
    if ("$array" in value) {
      const [type, index] = value.$array as [keyof typeof ARRAYS, number];
      const { buffer, byteOffset, byteLength } = buffers[index];
      // A copy, since a buffer may start at any byte of the message.
      return new ARRAYS[type](buffer.slice(byteOffset, byteOffset + byteLength) as ArrayBuffer);
    }
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item)]));
  };
  return visit(content) as T;
}

/** A long list of rows arrives in ascending order. */
export function pack(message: unknown): { content: unknown; buffers: ArrayBuffer[] } {
  const buffers: ArrayBuffer[] = [];
  const replace = (_: string, value: unknown) => {
    if (!(value instanceof Int32Array)) return value;
    if (value.length <= MOST_LISTED) return [...value];
    const bits = new Uint8Array((value.reduce((a, b) => Math.max(a, b)) >> 3) + 1);
    for (const row of value) bits[row >> 3] |= 128 >> (row & 7);
    return { $array: ["bits", buffers.push(bits.buffer) - 1] };
  };
  return { content: JSON.parse(JSON.stringify(message, replace)), buffers };
}
