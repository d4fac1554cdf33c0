/** @import { Trial } from "./trial.js" */
import { facts } from "./facts.js";
import { components, random } from "./trial.js";

/**
 * One word of a key, in a form whose order as a u32 is the sort's, and with only the bits that are sorted by.
 * @param {number} word
 * @param {number} place 0 for the lowest
 */
function ordered(word, place) {
  const flips = facts.type === "f32" ? (word >> 31) | 0x80000000 : facts.type === "i32" ? 0x80000000 : 0;
  return ((word ^ flips) >>> 0) % 2 ** Math.min(Math.max(facts.bits - 32 * place, 0), 32);
}

/**
 * @param {number} count
 * @param {number} round Varies the order, and how many keys are equal
 * @returns {Trial}
 */
export function makeTrial(count, round) {
  const mask = [0xffffffff, 0xc0010103, 0xffffffff][round % 3];
  const descending = round % 2 === 1;
  const input = new Uint32Array(count * components).map(() => random() & mask);
  const inputValues = new Uint32Array(count).map(random);

  function expected() {
    const words = input.map((word, at) => ordered(word, at % components));
    const order = inputValues.map((_, index) => index);
    order.sort((a, b) => {
      const [high, low] = [components - 1, 0].map((at) => words[a * components + at] - words[b * components + at]);
      return (descending ? -1 : 1) * (high || low) || a - b;
    });
    const output = input.map((_, at) => input[order[Math.floor(at / components)] * components + (at % components)]);
    return { output, ...(facts.values && { outputValues: order.map((index) => inputValues[index]) }) };
  }

  const asked = { count, descending };
  return { inputs: { input, ...(facts.values && { inputValues }) }, expected, asked };
}
