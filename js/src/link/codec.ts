/** Arrays travel as binary buffers, and the JSON beside them says where each belongs. */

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

export function toJson(value: unknown): unknown {
  const plain = (_: string, item: unknown) => (item instanceof Int32Array ? [...item] : item);
  return JSON.parse(JSON.stringify(value, plain));
}
