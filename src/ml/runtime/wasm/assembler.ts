// Writes WebAssembly's binary format, with the few instructions that the kernels use.

/** Instructions that leave one value on the stack, or none. */
export type Code = number | Code[];
/** As code, it reads the variable. */
export type Variable = [number, number[]];

const [INTEGER, VECTOR] = [0x7f, 0x7b];
const [LOOP, END, BRANCH_IF, NO_RESULT, SIMD] = [0x03, 0x0b, 0x0d, 0x40, 0xfd];
export const VECTOR_BYTES = 16;

/** LEB128, for a number that is not negative. A signed one needs its last byte's highest bit clear. */
function number(value: number, signed = false): number[] {
  return value < (signed ? 64 : 128) ? [value] : [(value & 127) | 128, ...number(value >>> 7, signed)];
}
const flat = (code: Code): number[] => ([code] as unknown[]).flat(Infinity) as number[];
const list = (items: Code[]): Code => [number(items.length), items];
const sized = (code: Code): Code => list(flat(code));
const name = (text: string): Code => list([...Buffer.from(text)]);
const simd =
  (opcode: number) =>
  (...operands: Code[]): Code => [operands, SIMD, number(opcode)];

export const range = (length: number): number[] => Array.from({ length }, (_, at) => at);
export const integer = (value: number): Code => [0x41, number(value, true)];
export const plus = (a: Code, b: Code): Code => [a, b, 0x6a];
export const times = (a: Code, b: Code): Code => [a, b, 0x6c];

export const load = (address: Code, offset = 0): Code => [simd(0x00)(address), 0, number(offset)];
/** Four bytes, in every lane. */
export const broadcast = (address: Code, offset = 0): Code => [simd(0x09)(address), 0, number(offset)];
export const constant = (lanes: ArrayBufferView): Code => [simd(0x0c)(), [...new Uint8Array(lanes.buffer)]];
export const floats = (value: number): Code => constant(new Float32Array(4).fill(value));
/** Lanes of 32 bits; 4 to 7 are the second vector's. */
export const shuffle = (a: Code, b: Code, lanes: number[]): Code => [
  simd(0x0d)(a, b),
  lanes.map((lane) => range(4).map((byte) => 4 * lane + byte)),
];

export const f32 = {
  abs: simd(0xe0),
  sqrt: simd(0xe3),
  add: simd(0xe4),
  sub: simd(0xe5),
  mul: simd(0xe6),
  div: simd(0xe7),
  /** These two pass on a NaN in their first operand. */
  min: simd(0xea),
  max: simd(0xeb),
  fromIntegers: simd(0xfa),
};
export const i32 = { shiftLeft: simd(0xab), add: simd(0xae), sub: simd(0xb1), dot: simd(0xba) };
export const i16 = {
  narrow: simd(0x85),
  add: simd(0x8e),
  sub: simd(0x91),
  /** Relaxed SIMD. On x64, signed bytes times unsigned bytes, with neighbours added. */
  dot: simd(0x112),
};
export const i8 = { narrow: simd(0x65), add: simd(0x6e) };

/** As a tree, so that few steps wait for one another. */
export function inPairs(combine: (a: Code, b: Code) => Code, values: Code[]): Code {
  const half = values.length >> 1;
  return half === 0
    ? values[0]
    : combine(inPairs(combine, values.slice(0, half)), inPairs(combine, values.slice(half)));
}

/** A function of integers that returns nothing. */
export class Kernel {
  readonly parameters: Variable[];
  private readonly locals: number[] = [];
  private readonly body: Code[] = [];

  constructor(private readonly arity: number) {
    this.parameters = range(arity).map((at) => [0x20, number(at)]);
  }

  integer(value: Code): Variable {
    return this.declare(INTEGER, value);
  }

  vector(value: Code): Variable {
    return this.declare(VECTOR, value);
  }

  set(variable: Variable, value: Code): void {
    this.body.push([value, 0x21, variable[1]]);
  }

  advance(address: Variable, bytes: number): void {
    this.set(address, plus(address, integer(bytes)));
  }

  store(address: Code, offset: number, vector: Code): void {
    this.body.push([simd(0x0b)(address, vector), 0, number(offset)]);
  }

  storeFirstLane(address: Code, offset: number, vector: Code): void {
    this.body.push([simd(0x5a)(address, vector), 0, number(offset), 0]);
  }

  /** Runs the body, then advances the address, `count` times. It must be at least one. */
  walk(address: Variable, step: number, count: Code, body: () => void): void {
    const end = this.integer(plus(address, times(count, integer(step))));
    this.body.push([LOOP, NO_RESULT]);
    body();
    this.advance(address, step);
    this.body.push([address, end, 0x47, BRANCH_IF, 0, END]);
  }

  /** All four lanes combined, in every lane. */
  across(combine: (a: Code, b: Code) => Code, value: Code): Variable {
    const whole = this.vector(value);
    const halves = this.vector(combine(whole, shuffle(whole, whole, [2, 3, 0, 1])));
    return this.vector(combine(halves, shuffle(halves, halves, [1, 0, 3, 2])));
  }

  signature(): Code {
    return [0x60, list(this.parameters.map(() => INTEGER)), 0];
  }

  code(): Code {
    return sized([list(this.locals.map((type) => [1, type])), this.body, END]);
  }

  private declare(type: number, value: Code): Variable {
    const variable: Variable = [0x20, number(this.arity + this.locals.push(type) - 1)];
    this.set(variable, value);
    return variable;
  }
}

/** A module that exports each kernel, and a memory, under these names. */
export function assemble(kernels: Record<string, Kernel>): Uint8Array<ArrayBuffer> {
  const all = Object.values(kernels);
  const exports = Object.keys(kernels).map((key, at) => [name(key), 0, at]);
  const sections: Record<number, Code[]> = {
    1: all.map((kernel) => kernel.signature()),
    3: range(all.length),
    5: [[0, 0]],
    7: [...exports, [name("memory"), 2, 0]],
    10: all.map((kernel) => kernel.code()),
  };
  const header = [...Buffer.from("\0asm"), 1, 0, 0, 0];
  return Uint8Array.from(
    flat([header, Object.entries(sections).map(([id, items]) => [Number(id), sized(list(items))])]),
  );
}
