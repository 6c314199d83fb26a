/** Runs the Python kernels, as tools/webassembly.py compiled them. That file states the rules. */

/** By NumPy's codes. Whole numbers of 64 bits are only ever read by kernels. */
const ARRAYS = {
  f4: Float32Array,
  f8: Float64Array,
  i1: Int8Array,
  i2: Int16Array,
  i4: Int32Array,
  i8: BigInt64Array,
  u1: Uint8Array,
  u2: Uint16Array,
  u4: Uint32Array,
  u8: BigUint64Array,
  b1: Uint8Array,
};

export type Dtype = keyof typeof ARRAYS;
export type Argument = number | boolean | NdArray | Argument[];

const STACK_TOP = 1 << 20;
const PAGE = 1 << 16;
const ALIGNMENT = 32;

/** A C-ordered array in the module's memory. */
export class NdArray<D extends Dtype = Dtype> {
  private readonly memory: WebAssembly.Memory;
  readonly dtype: D;
  readonly shape: number[];
  readonly address: number;
  readonly size: number;
  readonly itemSize: number;

  constructor(memory: WebAssembly.Memory, dtype: D, shape: number[], address: number) {
    this.memory = memory;
    this.dtype = dtype;
    this.shape = shape;
    this.address = address;
    this.size = shape.reduce((a, b) => a * b, 1);
    this.itemSize = ARRAYS[dtype].BYTES_PER_ELEMENT;
  }

  /** Valid only until the next call or allocation, either of which may move the memory. */
  get values(): InstanceType<(typeof ARRAYS)[D]> {
    return new ARRAYS[this.dtype](this.memory.buffer, this.address, this.size) as never;
  }

  get bytes(): Uint8Array {
    return new Uint8Array(this.memory.buffer, this.address, this.size * this.itemSize);
  }

  /** A run of its items as a flat array, which shares their memory. */
  slice(begin: number, end: number): NdArray<D> {
    const address = this.address + begin * this.itemSize;
    return new NdArray(this.memory, this.dtype, [end - begin], address);
  }
}

/** Appends the value as numba passes it, and returns its part of the export's name. */
function flatten(value: Argument, flat: number[]): string {
  if (typeof value !== "object") {
    flat.push(Number(value));
    return "n";
  }
  if (Array.isArray(value)) return `(${value.map((item) => flatten(item, flat))})`;
  const { shape, itemSize } = value;
  const strides = shape.map((_, axis) => shape.slice(axis + 1).reduce((a, b) => a * b, itemSize));
  flat.push(0, 0, value.size, itemSize, value.address, ...shape, ...strides);
  return `${value.dtype}:${shape.length}`;
}

export class Kernels {
  private readonly memory = new WebAssembly.Memory({ initial: (4 * STACK_TOP) / PAGE });
  private exports!: Record<string, (...flat: number[]) => number>;
  private top = STACK_TOP;

  static async load(binary: BufferSource): Promise<Kernels> {
    const kernels = new Kernels();
    const { exp, log, pow } = Math;
    const env = {
      __linear_memory: kernels.memory,
      __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, STACK_TOP),
      __indirect_function_table: new WebAssembly.Table({ initial: 64, element: "anyfunc" }),
      allocate: (bytes: number) => kernels.allocate(bytes),
      __multi3: kernels.multiply,
      ...{ exp, log, pow, expf: exp, logf: log, powf: pow },
    };
    kernels.exports = (await WebAssembly.instantiate(binary, { env })).instance.exports as never;
    return kernels;
  }

  /** The 128-bit product, by which numba checks the size of an array that it allocates. */
  private readonly multiply = (address: number, ...halves: bigint[]): void => {
    const [a, b] = [0, 2].map((at) => BigInt.asUintN(64, halves[at]) + (halves[at + 1] << 64n));
    new BigUint64Array(this.memory.buffer, address, 2).set([a * b, (a * b) >> 64n]);
  };

  private allocate(bytes: number): number {
    const address = this.top;
    this.top += (Math.floor(bytes / ALIGNMENT) + 1) * ALIGNMENT;
    const lacking = this.top - this.memory.buffer.byteLength;
    if (lacking > 0) this.memory.grow(Math.ceil(lacking / PAGE));
    return address;
  }

  zeros<D extends Dtype>(dtype: D, ...shape: number[]): NdArray<D> {
    const array = new NdArray(this.memory, dtype, shape, this.top);
    this.allocate(array.size * array.itemSize);
    array.bytes.fill(0);
    return array;
  }

  /** Frees what `use` allocates once it is done. */
  briefly<T>(use: () => T): T {
    const top = this.top;
    try {
      return use();
    } finally {
      this.top = top;
    }
  }

  freeAll(): void {
    this.top = STACK_TOP;
  }

  call(kernel: string, ...given: Argument[]): number {
    const flat: number[] = [];
    const name = kernel + flatten(given, flat);
    if (!this.exports[name]) throw new Error(`The page has no kernel ${name}. Run \`make wasm\`.`);
    return this.briefly(() => this.exports[name](...flat));
  }
}
