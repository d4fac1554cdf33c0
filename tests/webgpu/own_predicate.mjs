// Follows the module of a compaction in a page: runs it with a predicate of its own, and tries what it must refuse.
/* global create, deviceDescriptor */

const adapter = await navigator.gpu.requestAdapter();
const device = await adapter.requestDevice(deviceDescriptor(adapter));
const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;

function filled(words, usage = STORAGE | COPY_SRC) {
  const buffer = device.createBuffer({ size: 4 * words.length, usage: usage | COPY_DST });
  device.queue.writeBuffer(buffer, 0, Uint32Array.from(words));
  return buffer;
}

const counting = [...Array(12).keys()];
const options = {
  capacity: 11,
  input: filled(counting),
  output: filled(counting),
  outputCount: filled([0]),
  example: "mine.wgsl",
  bindings: [{ binding: 6, resource: { buffer: filled([4], UNIFORM) } }],
  load: (file) => document.getElementById(file).textContent,
};
const made = await create(device, options);
const encoder = device.createCommandEncoder();
const counts = filled([0, 99]);
made.record(encoder, { count: 8, countFrom: { buffer: counts, offset: 4 } });
const copy = filled([0, 0, 0, 0], MAP_READ);
encoder.copyBufferToBuffer(options.outputCount, 0, copy, 0, 4);
encoder.copyBufferToBuffer(options.output, 0, copy, 4, 12);
device.queue.submit([encoder.finish()]);
await copy.mapAsync(GPUMapMode.READ);
const said = [`kept ${new Uint32Array(copy.getMappedRange())}`];

for (const mistake of [
  () => create(device, { ...options, input: filled(counting.slice(1)) }),
  () => create(device, { ...options, output: options.input }),
  () => create(device, { ...options, load: (file) => options.load(file).replace("> least", "> lost") }),
  async () => made.record(encoder, { count: 12 }),
  async () => made.record(encoder, { count: 1, least: 2 }),
  async () => made.record(encoder, { countFrom: { buffer: counts, offset: 1 } }),
]) {
  said.push(await mistake().catch((error) => error.message));
}
console.log(said.join(" | "));
