/** @import { Numbers, Trial } from "./trial.js" */
import { bufferBytes, deviceDescriptor, whyNoSubgroups } from "./device.js";
import { facts } from "./facts.js";
import { create } from "./scan.js";
import { makeTrial } from "./scan_trial.js";

/** What fills an output before a check, and must stay past its end. */
const UNTOUCHED = 0xa5;
/** The elements that are timed are checked too, and the CPU's answer mustn't take long. */
const MOST_TIMED = facts.op === "sort" ? 2 ** 21 : 2 ** 24;
const MOST_ON_A_CPU = 2 ** 16;
/** A batch is so long that its submission hardly counts. */
const BATCH_MS = 50;
const BATCHES = 5;
const RATE = new Intl.NumberFormat("en", { notation: "compact", compactDisplay: "long", maximumSignificantDigits: 3 });

/**
 * @param {string} id
 * @param {string} text
 */
function show(id, text, mood = "") {
  Object.assign(document.getElementById(id) ?? {}, { textContent: text, className: mood });
}

/** The export on a device, with buffers for it. */
class Bench {
  /**
   * @param {GPUDevice} device
   * @param {number} capacity
   */
  constructor(device, capacity) {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const sized = (/** @type {number} */ size) => device.createBuffer({ size, usage });
    const [size, words] = [bufferBytes(capacity), bufferBytes(capacity, 4)];
    this.device = device;
    this.capacity = capacity;
    this.counts = sized(4);
    /** @type {Record<string, GPUBuffer> & {output: GPUBuffer}} */
    this.buffers = { output: sized(size) };
    if (!facts.inPlace) this.buffers.input = sized(size);
    if (facts.op !== "sort") this.buffers.outputCount = sized(4);
    if (facts.heads) this.buffers.heads = sized(words);
    if (facts.op === "sort" && facts.values) {
      Object.assign(this.buffers, { inputValues: sized(words), outputValues: sized(words) });
    }
  }

  /** @param {boolean} subgroups */
  create(subgroups) {
    const load = (/** @type {string} */ file) => document.getElementById(file)?.textContent ?? "";
    return create(this.device, { capacity: this.capacity, subgroups, load, ...this.buffers });
  }

  /** @param {(encoder: GPUCommandEncoder) => void} record */
  async run(record, times = 1) {
    const encoder = this.device.createCommandEncoder();
    for (let time = 0; time < times; time++) record(encoder);
    const commands = encoder.finish();
    const start = performance.now();
    this.device.queue.submit([commands]);
    await this.device.queue.onSubmittedWorkDone();
    return performance.now() - start;
  }

  /** @param {Trial} trial */
  upload({ inputs, asked }) {
    for (const [name, buffer] of Object.entries(this.buffers)) {
      const bytes = new Uint8Array(buffer.size).fill(UNTOUCHED);
      if (inputs[name]) bytes.set(new Uint8Array(inputs[name].buffer));
      this.device.queue.writeBuffer(buffer, 0, bytes);
    }
    this.device.queue.writeBuffer(this.counts, 0, Uint32Array.of(asked.count));
  }

  /**
   * Throws unless the buffer starts with these numbers, and is untouched after them.
   * @param {string} name
   * @param {Numbers} expected
   * @param {number} count
   */
  async compare(name, expected, count) {
    const { size } = this.buffers[name];
    const copy = this.device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    await this.run((encoder) => encoder.copyBufferToBuffer(this.buffers[name], 0, copy, 0, size));
    await copy.mapAsync(GPUMapMode.READ);
    const bytes = copy.getMappedRange().slice(0);
    copy.destroy();
    const actual = Reflect.construct(expected.constructor, [bytes]);
    const at = expected.findIndex((number, index) => number !== actual[index]);
    if (at >= 0) {
      throw new Error(`With ${count} elements, ${name}[${at}] is ${actual[at]}, and should be ${expected[at]}.`);
    }
    if (new Uint8Array(bytes, expected.byteLength).some((byte) => byte !== UNTOUCHED)) {
      throw new Error(`With ${count} elements, it wrote past the end of ${name}.`);
    }
  }

  /**
   * The median, in milliseconds.
   * @param {(encoder: GPUCommandEncoder) => void} record
   */
  async time(record) {
    await this.run(record);
    let times = 1;
    while ((await this.run(record, times)) < BATCH_MS) times *= 2;
    const all = [];
    while (all.length < BATCHES) all.push((await this.run(record, times)) / times);
    return all.sort((a, b) => a - b)[(BATCHES - 1) / 2];
  }

  destroy() {
    for (const buffer of Object.values(this.buffers)) buffer.destroy();
  }
}

/**
 * Checks it at each of these counts. Every third comes from a buffer. Returns the time of the last, if it is wanted.
 * @param {GPUDevice} device
 * @param {boolean} subgroups
 * @param {number[]} counts
 * @param {boolean} isTimed
 */
async function check(device, subgroups, counts, isTimed) {
  const bench = new Bench(device, Math.max(...counts));
  device.pushErrorScope("validation");
  try {
    const made = await bench.create(subgroups);
    let asked = { count: 0 };
    for (const [round, count] of counts.entries()) {
      const trial = makeTrial(count, round);
      asked = trial.asked;
      bench.upload(trial);
      const fromBuffer = round % 3 === 2 && { count: undefined, countFrom: { buffer: bench.counts } };
      await bench.run((encoder) => made.record(encoder, { ...asked, ...fromBuffer }));
      for (const [name, expected] of Object.entries(trial.expected())) await bench.compare(name, expected, count);
    }
    return isTimed ? await bench.time((encoder) => made.record(encoder, asked)) : undefined;
  } finally {
    bench.destroy();
    const error = await device.popErrorScope();
    if (error) show("refusal", `WebGPU says: ${error.message}`, "wrong");
  }
}

/**
 * Fills in one of the two cards, and returns whether all is well.
 * @param {GPUDevice} device
 * @param {boolean} subgroups
 * @param {number} timedCount 0 to time nothing
 */
async function tryWay(device, subgroups, timedCount) {
  const card = subgroups ? "with" : "without";
  const why = subgroups && whyNoSubgroups(device);
  if (why) {
    show(`${card}-result`, `Not run: ${why}.`, "quiet");
    return true;
  }
  const tile = (subgroups ? facts.withSubgroups : facts.withoutSubgroups).tileSize;
  const counts = [9 * tile + 5, 0, 1, tile - 1, tile, tile + 1, 3 * tile + 2, 4 * tile, 37];
  try {
    show(`${card}-result`, "Checking…", "quiet");
    await check(device, subgroups, counts, false);
    const ms = timedCount && (await check(device, subgroups, [timedCount], true));
    show(`${card}-result`, `Right at ${counts.length + Number(timedCount > 0)} lengths`, "right");
    if (ms) {
      show(`${card}-time`, ms < 1 ? `${(ms * 1000).toPrecision(3)} µs` : `${Number(ms.toPrecision(3))} ms`);
      show(`${card}-rate`, `${RATE.format((timedCount / ms) * 1000)} elements a second`);
    }
    return true;
  } catch (error) {
    show(`${card}-result`, error instanceof Error ? error.message : String(error), "wrong");
    return false;
  }
}

async function main() {
  if (!navigator.gpu) throw new Error("this browser has no WebGPU, or keeps it for HTTPS and local files");
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("this browser offers no GPU");
  if (facts.type === "f16" && !adapter.features.has("shader-f16")) throw new Error("this GPU has no shader-f16");
  const device = await adapter.requestDevice(deviceDescriptor(adapter));
  const { vendor, architecture, description, isFallbackAdapter, subgroupMinSize, subgroupMaxSize } = adapter.info;
  const widths = [...new Set([subgroupMinSize, subgroupMaxSize])].join(" to ");
  const lanes = device.features.has("subgroups") ? `subgroups of ${widths} lanes` : "no subgroups";
  show("device", `${description || `${vendor} ${architecture}`.trim() || "An unnamed GPU"}, with ${lanes}`);

  const fits = Math.floor(device.limits.maxStorageBufferBindingSize / facts.elementBytes) - 16;
  const count = Math.min(facts.elements, fits, isFallbackAdapter ? MOST_ON_A_CPU : MOST_TIMED);
  show("length", count.toLocaleString("en"));
  if (isFallbackAdapter) show("caveat", "This device is a CPU. Its times say nothing about any GPU.", "caveat");
  const timedCount = location.hash === "#check" ? 0 : count;
  const results = [await tryWay(device, true, timedCount), await tryWay(device, false, timedCount)];
  return results.every(Boolean);
}

try {
  const isRight = await main();
  show("verdict", isRight ? "Passed on this device" : "Failed on this device", isRight ? "right" : "wrong");
} catch (error) {
  show("verdict", `Not checked: ${error instanceof Error ? error.message : error}`, "caveat");
}
const summary = ["verdict", "with-result", "without-result"].map((id) => document.getElementById(id)?.textContent);
console.log(summary.join(" | "));
