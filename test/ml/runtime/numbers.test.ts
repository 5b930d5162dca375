import { describe, expect, it } from "vitest";
import { fromHalf, quantizeColumns, toHalf } from "../../../src/ml/runtime/numbers.js";
import { Unigram } from "../../../src/ml/runtime/unigram.js";

describe("half precision", () => {
  it("has IEEE 754's bit patterns", () => {
    const values = Float32Array.of(0, 1, -2, 1 / 3, 65504, 1e6, 2 ** -14, 2 ** -24);
    expect([...toHalf(values)]).toEqual([0, 0x3c00, 0xc000, 0x3555, 0x7bff, 0x7bff, 0x0400, 1]);
  });

  it("gives every finite value back", () => {
    const halves = Uint16Array.from({ length: 0x10000 }, (_, bits) => bits).filter(
      (bits) => (bits & 0x7c00) !== 0x7c00,
    );
    expect(Buffer.from(toHalf(fromHalf(halves)).buffer).equals(Buffer.from(halves.buffer))).toBe(true);
  });
});

describe("quantizeColumns", () => {
  it("keeps neighbours from saturating 16 bits, and spends the whole range where they cannot", () => {
    const { values } = quantizeColumns(Float32Array.of(1, 1, 1, -1), 2);
    expect(255 * (values[0] + values[2])).toBeLessThanOrEqual(32767);
    expect([values[1], values[3]]).toEqual([127, -127]);
  });
});

describe("Unigram", () => {
  const pieces = { "<unk>": 0, "<s>": 0, a: -3, b: -3, c: -3, ab: -4, bc: -2, "😀": -1, "<": -5, s: -5, ">": -5 };
  const unigram = new Unigram({ type: "Unigram", vocab: Object.entries(pieces), unk_id: 0 }, new Set([0, 1]));
  const segment = (word: string): string[] => unigram.segment(word).map((id) => Object.keys(pieces)[id]);

  it("takes the likeliest pieces, not the longest first", () => expect(segment("abc")).toEqual(["a", "bc"]));
  it("joins a run of unknown characters", () => expect(segment("a😁x😀")).toEqual(["a", "<unk>", "😀"]));
  it("reads a control token in a text as text", () => expect(segment("<s>")).toEqual(["<", "s", ">"]));
});
