/** @import { Choices, Count } from "./device.js" */
import { bufferBytes, checked, demand, largestCount, prepare, recorder, wholeNumber } from "./device.js";
import { facts } from "./facts.js";

/**
 * @typedef {object} Buffers
 * @property {GPUBuffer} [input] None for a scan in place
 * @property {GPUBuffer} output For totals, with room for one for each segment
 * @property {GPUBuffer} [outputCount] Gets a u32: the elements that a compaction kept, or the segments that have totals
 * @property {GPUBuffer} [heads] The bits, the offsets or the keys that say where segments start
 *
 * @typedef {object} Segments
 * @property {number} [segments] How many offsets there are
 * @property {number} [rowLength]
 */

/**
 * It throws for a buffer that is missing or too short, and for a capacity that the device can't take.
 * @param {GPUDevice} device
 * @param {Choices & Buffers} options
 */
export async function create(device, options) {
  const { capacity, input, output, outputCount, heads } = options;
  const { usesSubgroups, way, pipeline, state, groups } = await prepare(device, options, 2 ** 31 - 1);
  const hasTotals = facts.scan === "total";
  const countsOutput = facts.op === "compact" || (hasTotals && facts.heads);
  const headWords = { bits: Math.ceil(capacity / 32), offsets: 1, keys: capacity };
  demand(input !== output, "input and output must be two buffers, unless the case ran with --in-place on");
  const buffers = [
    facts.inPlace ? undefined : checked("input", input, bufferBytes(capacity)),
    checked("output", output, hasTotals ? facts.elementBytes : bufferBytes(capacity)),
    state,
    countsOutput ? checked("outputCount", outputCount, 4) : undefined,
    undefined,
    facts.heads && facts.heads !== "rows" ? checked("heads", heads, 4 * headWords[facts.heads]) : undefined,
  ];
  const dispatch = recorder(device, pipeline, 4);

  return {
    usesSubgroups,

    /**
     * @param {GPUCommandEncoder} encoder
     * @param {Count & Segments} asked
     */
    record(encoder, asked) {
      const count = largestCount(asked, capacity);
      let layout = 0;
      if (facts.heads === "offsets") layout = wholeNumber("segments", asked.segments, 0, (heads?.size ?? 0) / 4);
      if (facts.heads === "rows") layout = wholeNumber("rowLength", asked.rowLength, 1, 2 ** 32 - 1);
      if (hasTotals && layout) {
        checked("output", output, facts.elementBytes * (facts.heads === "rows" ? Math.ceil(count / layout) : layout));
      }
      const needsTotals = groups(count) > 1 || (!facts.heads && (hasTotals || facts.scan === "reduce"));
      const phases = way.algorithm === "two_pass" && needsTotals ? [0, 1] : [1];
      const all = phases.map((phase) => ({ constants: [count, groups(count), phase, 1, capacity, layout], buffers }));
      dispatch(encoder, all, asked);
    },

    destroy() {
      state.destroy();
    },
  };
}
