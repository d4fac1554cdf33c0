/** @import { Choices, Count } from "./device.js" */
import { bufferBytes, checked, demand, largestCount, prepare, refuseOthers, wholeNumber } from "./device.js";
import { facts } from "./facts.js";

/**
 * @typedef {object} Buffers
 * @property {GPUBuffer} [input] None for a scan in place
 * @property {GPUBuffer} output For totals, with room for one for each segment
 * @property {number} [mostSegments] For totals by bits or keys: a promise that lets `output` be shorter than `input`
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
export async function create(device, { input, output, outputCount, heads, mostSegments, ...choices }) {
  const { usesSubgroups, way, state, groups, dispatch } = await prepare(device, choices, 2 ** 31 - 1);
  const { capacity } = choices;
  const hasTotals = facts.scan === "total";
  const countsOutput = facts.op === "compact" || (hasTotals && facts.heads);
  const headWords = { bits: Math.ceil(capacity / 32), offsets: 1, keys: capacity };
  // With offsets or rows, `record` knows how many totals there are.
  const totals = facts.heads === "bits" || facts.heads === "keys" ? (mostSegments ?? capacity) : 1;
  const buffers = [
    facts.inPlace ? undefined : checked("input", input, bufferBytes(capacity)),
    checked("output", output, hasTotals ? facts.elementBytes * totals : bufferBytes(capacity)),
    state,
    countsOutput ? checked("outputCount", outputCount, 4) : undefined,
    undefined,
    facts.heads && facts.heads !== "rows" ? checked("heads", heads, 4 * headWords[facts.heads]) : undefined,
  ];
  demand(!facts.inPlace || !input || input === output, "it scans `output` in place, and reads no other input");
  const bound = buffers.filter(Boolean);
  demand(new Set(bound).size === bound.length, "no two buffers may be the same; to scan in place, see --in-place");

  return {
    usesSubgroups,

    /**
     * @param {GPUCommandEncoder} encoder
     * @param {Count & Segments} asked
     */
    record(encoder, { count: given, countFrom, segments, rowLength, ...others }) {
      refuseOthers(others);
      const count = largestCount({ count: given, countFrom }, capacity);
      let layout = 0;
      if (facts.heads === "offsets") layout = wholeNumber("segments", segments, 0, (heads?.size ?? 0) / 4);
      if (facts.heads === "rows") layout = wholeNumber("rowLength", rowLength, 1, 2 ** 32 - 1);
      if (hasTotals && layout) {
        checked("output", output, facts.elementBytes * (facts.heads === "rows" ? Math.ceil(count / layout) : layout));
      }
      const needsTotals = groups(count) > 1 || (!facts.heads && (hasTotals || facts.scan === "reduce"));
      const phases = way.algorithm === "two_pass" && needsTotals ? [0, 1] : [1];
      const all = phases.map((phase) => ({ constants: [count, groups(count), phase, 1, count, layout], buffers }));
      dispatch(encoder, all, { countFrom });
    },

    destroy() {
      state.destroy();
    },
  };
}
