/** @import { Numbers, Trial } from "./trial.js" */
import { facts } from "./facts.js";
import { components, random } from "./trial.js";

const scalar = facts.type.slice(0, 3);
const isFloat = scalar[0] === "f";
// The example's operator for a struct. To check your own, put it in `combine` too.
const op = facts.op === "custom" && facts.commutes ? "max" : facts.op;

/** @param {number} elements */
function numbers(elements) {
  const length = elements * components;
  if (isFloat) return scalar === "f16" ? new Float16Array(length) : new Float32Array(length);
  return scalar === "i32" ? new Int32Array(length) : new Uint32Array(length);
}

/**
 * A component of element `index` of `count`. Every result is exact in any order, and keeps changing up to the end.
 * @param {number} index
 * @param {number} count
 */
function makeComponent(index, count) {
  const bits = random();
  const oneIn = (/** @type {number} */ many) => random() % Math.ceil(many) === 0;
  if (op === "min" || op === "max") {
    const rank = op === "min" ? count - index : index;
    return (scalar === "f16" ? Math.floor((rank * 1900) / count) : rank) + (bits % 64);
  }
  if (op === "custom") return oneIn(2 ** (Math.floor(index / 1000) % 16)) ? bits : 0;
  if (op === "and" || op === "or") return (Number(oneIn(count / 16)) << bits) ^ (op === "and" ? -1 : 0);
  if (!isFloat) return op === "mul" || op === "affine" ? bits | 1 : bits;
  if (op === "mul") return bits & 1 ? 1 : -1;
  if (op === "compact") return 1 + bits / 2 ** 32;
  if (scalar === "f16") return oneIn(count / 500) ? (bits % 5) - 2 : 0;
  return (bits % 15) - 7;
}

/** @type {Record<string, (a: number, b: number) => number>} */
const operators = {
  plus: (a, b) => a + b,
  ballot: (a, b) => a + (b & 1),
  mul: isFloat ? (a, b) => a * b : Math.imul,
  min: Math.min,
  max: Math.max,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  custom: (a, b) => b || a,
};

/**
 * Combines the element at `at` into `total`.
 * @param {Numbers} total
 * @param {Numbers} input
 * @param {number} at
 */
function combine(total, input, at) {
  if (op === "affine") {
    total[0] = Math.imul(total[0], input[at]);
    total[1] = Math.imul(total[1], input[at]) + input[at + 1];
  } else {
    for (let part = 0; part < components; part++) total[part] = operators[op](total[part], input[at + part]);
  }
}

function identity() {
  const [least, most] = {
    i32: [-(2 ** 31), 2 ** 31 - 1],
    f32: [-(2 ** 128 - 2 ** 104), 2 ** 128 - 2 ** 104],
    f16: [-65504, 65504],
  }[scalar] ?? [0, 2 ** 32 - 1];
  const element = numbers(1).fill({ min: most, max: least, mul: 1, and: -1 }[op] ?? 0);
  if (op === "affine") element[0] = 1;
  return element;
}

/**
 * @param {Numbers} input
 * @param {number[]} starts Those of the segments
 */
function scanned(input, starts) {
  const output = numbers(facts.scan === "total" ? starts.length : input.length / components);
  const nothing = identity();
  starts.forEach((start, segment) => {
    const [first, end] = [start * components, (starts[segment + 1] ?? Infinity) * components];
    const total = nothing.slice();
    for (let at = first; at < Math.min(end, input.length); at += components) {
      if (facts.scan === "exclusive") output.set(total, at);
      combine(total, input, at);
      if (facts.scan === "inclusive") output.set(total, at);
    }
    if (facts.scan === "total") output.set(total, segment * components);
    for (let at = first; facts.scan === "reduce" && at < Math.min(end, input.length); at += components) {
      output.set(total, at);
    }
  });
  return output;
}

/** @param {Numbers} input */
function compacted(input) {
  const bits = new Uint32Array(input.buffer);
  const kept = (facts.values ? bits.map((_, index) => index) : input).filter((_, index) => bits[index] & 1);
  return { output: kept, outputCount: Uint32Array.of(kept.length) };
}

/**
 * Where segments start, and the buffer and the number that tell the scan so.
 * @param {number} count
 * @param {number} round
 */
function makeSegments(count, round) {
  if (!facts.heads) return { starts: [0] };
  const usual = [5, 300, 20000][round % 3];
  /** @type {number[]} */
  const starts = [];
  // Only offsets can have an empty segment.
  for (let at = 0; at < count; ) {
    starts.push(at);
    at += facts.heads === "rows" ? usual : (random() % (2 * usual)) + Number(facts.heads !== "offsets");
  }
  if (facts.heads === "rows") return { starts, layout: { rowLength: usual } };
  if (facts.heads === "offsets") {
    starts.length = Math.min(starts.length, count);
    return { starts, heads: Uint32Array.from(starts), layout: { segments: starts.length } };
  }
  const heads = new Uint32Array(facts.heads === "keys" ? count : Math.ceil(count / 32));
  starts.forEach((start, segment) => {
    if (facts.heads === "keys") heads.fill(segment % 3, start, starts[segment + 1]);
    else heads[start >>> 5] |= 1 << start;
  });
  return { starts, heads };
}

/**
 * @param {number} count
 * @param {number} round Varies all but the count
 * @returns {Trial}
 */
export function makeTrial(count, round) {
  const input = numbers(count);
  for (let at = 0; at < input.length; at++) input[at] = makeComponent(Math.floor(at / components), count);
  const { starts, heads, layout } = makeSegments(count, round);
  const outputCount = facts.heads && facts.scan === "total" && { outputCount: Uint32Array.of(starts.length) };
  return {
    inputs: { [facts.inPlace ? "output" : "input"]: input, ...(heads && { heads }) },
    expected: () => (op === "compact" ? compacted(input) : { output: scanned(input, starts), ...outputCount }),
    asked: { count, ...layout },
  };
}
