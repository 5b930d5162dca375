/** IEEE half precision, rounded to nearest, with what is too large clamped. */
export function toHalf(values: Float32Array): Uint16Array {
  const bits = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const halves = new Uint16Array(values.length);
  for (let at = 0; at < values.length; at++) {
    const magnitude = bits[at] & 0x7fffffff;
    const subnormal = magnitude < 0x38800000;
    const half = subnormal ? Math.round(Math.abs(values[at]) * 2 ** 24) : (magnitude - 0x38000000 + 0x1000) >>> 13;
    halves[at] = ((bits[at] >>> 16) & 0x8000) | Math.min(half, 0x7bff);
  }
  return halves;
}

export function fromHalf(halves: Uint16Array): Float32Array {
  const scales = Float32Array.from({ length: 32 }, (_, exponent) => 2 ** (Math.max(exponent, 1) - 25));
  const values = new Float32Array(halves.length);
  for (let at = 0; at < halves.length; at++) {
    const exponent = (halves[at] >>> 10) & 31;
    const magnitude = ((halves[at] & 1023) + (exponent > 0 ? 1024 : 0)) * scales[exponent];
    values[at] = halves[at] & 0x8000 ? -magnitude : magnitude;
  }
  return values;
}

/** From PyTorch's row for each output to ONNX's column for each. */
export function transpose(weights: Float32Array, outputs: number): Float32Array {
  const inputs = weights.length / outputs;
  const result = new Float32Array(weights.length);
  for (let output = 0; output < outputs; output++) {
    for (let input = 0; input < inputs; input++) result[input * outputs + output] = weights[output * inputs + input];
  }
  return result;
}

/**
 * Eight-bit weights with a scale for each column. Processors without VNNI add neighbouring products in 16 bits, which
 * saturate once two neighbours sum to more than 128. Bounding that sum, rather than every weight by 64, keeps most of
 * the eighth bit and gives the same integers on every processor.
 */
export function quantizeColumns(weights: Float32Array, columns: number): { values: Int8Array; scales: Float32Array } {
  const scales = new Float32Array(columns).fill(1e-12);
  for (let at = 0; at < weights.length; at++) {
    const neighbour = Math.floor(at / columns) % 2 === 1 ? weights[at - columns] : 0;
    const reach = Math.max(Math.abs(weights[at]), Math.abs(weights[at] + neighbour));
    scales[at % columns] = Math.max(scales[at % columns], reach / 127);
  }
  const values = new Int8Array(weights.length);
  for (let at = 0; at < weights.length; at++) values[at] = Math.round(weights[at] / scales[at % columns]);
  return { values, scales };
}

export const ROTATION_SIZE = 16;

/** Each block of values times the orthonormal Hadamard matrix. */
export function rotateBlocks(values: Float32Array): Float32Array {
  const result = values.map((value) => value / Math.sqrt(ROTATION_SIZE));
  for (let span = 1; span < ROTATION_SIZE; span *= 2) {
    for (let at = 0; at < result.length; at++) {
      if (at & span) continue;
      const [first, second] = [result[at], result[at + span]];
      result[at] = first + second;
      result[at + span] = first - second;
    }
  }
  return result;
}
