/** @import { Choices, Count, Dispatch } from "./device.js" */
import { bufferBytes, checked, demand, largestCount, prepare, refuseOthers, wholeNumber } from "./device.js";
import { facts } from "./facts.js";

/**
 * @typedef {object} Buffers An output may be its input, to sort in place. Otherwise the input is left as it was.
 * @property {GPUBuffer} input
 * @property {GPUBuffer} output
 * @property {GPUBuffer} [inputValues] A u32 for each key. Without it, each key's value is its index.
 * @property {GPUBuffer} [outputValues]
 *
 * @typedef {object} Order Equal keys keep their order either way.
 * @property {boolean} [descending]
 * @property {number} [firstBit] The lowest that is sorted by
 * @property {number} [bits] How many are; by default, as many as in the case that ran
 */

/** The most workgroups that count the digits, where each tile has a workgroup to move it. */
const COUNTING_GROUPS = 512;

/**
 * It throws for a buffer that is missing or too short, and for a capacity that the device can't take.
 * @param {GPUDevice} device
 * @param {Choices & Buffers} options
 */
export async function create(device, { input, output, inputValues, outputValues, ...choices }) {
  const { usesSubgroups, way, state, groups, dispatch } = await prepare(device, choices, 2 ** 30);
  const { capacity } = choices;
  const [keyBytes, valueBytes] = [bufferBytes(capacity), bufferBytes(capacity, 4)];
  const spareOf = (/** @type {number} */ size) => device.createBuffer({ size, usage: GPUBufferUsage.STORAGE });
  demand(facts.values || !(inputValues || outputValues), "it moves no values; export a case of --values u32");
  const isMixed = [inputValues, outputValues].some((values) => values && [input, output].includes(values));
  demand(!isMixed, "keys and values must be in different buffers");

  // Each is keys and values. A pass that takes indices for values reads none, from any buffer that it doesn't write.
  const from = [checked("input", input, keyBytes)];
  const to = [checked("output", output, keyBytes)];
  const spare = [spareOf(keyBytes)];
  if (facts.values) {
    from.push(inputValues ? checked("inputValues", inputValues, valueBytes) : input);
    to.push(checked("outputValues", outputValues, valueBytes));
    spare.push(spareOf(valueBytes));
  }
  const isInPlace = input === output || (facts.values && inputValues === outputValues);

  return {
    usesSubgroups,

    /**
     * @param {GPUCommandEncoder} encoder
     * @param {Count & Order} asked
     */
    record(encoder, { count: given, countFrom, descending, firstBit = 0, bits: wanted, ...others }) {
      refuseOthers(others);
      const count = largestCount({ count: given, countFrom }, capacity);
      const keyBits = 8 * facts.elementBytes;
      const left = keyBits - wholeNumber("firstBit", firstBit, 0, keyBits - 1);
      const bits = wholeNumber("bits", wanted ?? Math.min(facts.bits, left), 1, left);
      const flags = (descending ? 1 : 0) | (inputValues ? 0 : 2);
      const counting = way.algorithm === "direct" ? Math.min(groups(count), COUNTING_GROUPS) : groups(count);
      // In place, the first pass must go to the spare. So an odd count of passes gets one more, which only copies.
      let passes = Math.ceil(bits / 8);
      if (isInPlace) passes += passes % 2;

      /** @type {Dispatch[]} */
      const all = [];
      let source = from;
      for (let pass = 0; pass < passes; pass++) {
        const target = (passes - pass) % 2 === 0 ? spare : to;
        const buffers = [source[0], target[0], state, source[1], target[1]];
        const rest = [1, count, pass, firstBit, bits, flags];
        if (pass === 0 || way.algorithm === "two_pass") all.push({ constants: [count, counting, 0, ...rest], buffers });
        all.push({ constants: [count, groups(count), 1, ...rest], buffers });
        source = target;
      }
      if (way.algorithm !== "two_pass") encoder.clearBuffer(state, 0, way.state.fixed);
      dispatch(encoder, all, { countFrom });
    },

    destroy() {
      for (const buffer of [state, ...spare]) buffer.destroy();
    },
  };
}
