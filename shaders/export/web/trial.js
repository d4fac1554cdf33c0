import { facts } from "./facts.js";

/**
 * @typedef {Uint32Array | Int32Array | Float32Array | Float16Array} Numbers
 *
 * @typedef {object} Trial One input, and what the CPU makes of it
 * @property {Record<string, Numbers>} inputs By the buffers' names
 * @property {() => Record<string, Numbers>} expected What each output starts with. The rest stays as it was.
 * @property {{count: number}} asked What `record` is given
 */

let seed = 1;

/** A u32, from the same sequence on every machine. */
export function random() {
  seed = (seed + 0x9e3779b9) | 0;
  const mixed = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
  const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return (again ^ (again >>> 15)) >>> 0;
}

/** The u32s of one key, or the components of one element. */
export const components = facts.type === "f16" ? 1 : facts.elementBytes / 4;
