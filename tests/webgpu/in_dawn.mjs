// Runs the jobs of tests/cli/webgpu in Dawn, within WebGPU's default limits.
// Usage: node in_dawn.mjs PACKAGE_FOLDER JOBS.json OUTPUTS.json

import { readFileSync, writeFileSync } from "node:fs";
import { argv, exit } from "node:process";

const { create, globals } = await import(`${argv[2]}/index.js`);
const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = globals.GPUBufferUsage;
const gpu = create([]);

function filled(device, words, usage) {
  const buffer = device.createBuffer({ size: 4 * words.length, usage: usage | COPY_DST });
  device.queue.writeBuffer(buffer, 0, Uint32Array.from(words));
  return buffer;
}

async function read(device, buffer) {
  const copy = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(globals.GPUMapMode.READ);
  return [...new Uint32Array(copy.getMappedRange())];
}

async function run(job) {
  const requiredFeatures = [job.subgroups && "subgroups", job.f16 && "shader-f16"].filter(Boolean);
  const device = await (await gpu.requestAdapter()).requestDevice({ requiredFeatures });
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code: (job.subgroups ? "enable subgroups;" : "") + job.code });
  const [message] = (await module.getCompilationInfo()).messages;
  if (message) return { error: `${message.type} on line ${message.lineNum}: ${message.message}` };
  const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute: { module } });

  const buffers = job.buffers.map((words) => filled(device, words, STORAGE | COPY_SRC));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  for (const { groups, bindings, constants } of job.dispatches) {
    const entries = bindings.map(([binding, index]) => ({ binding, resource: { buffer: buffers[index] } }));
    entries.push({ binding: job.uniforms, resource: { buffer: filled(device, constants, UNIFORM) } });
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(groups);
  }
  pass.end();
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  return error ? { error: error.message } : { buffers: await Promise.all(buffers.map((it) => read(device, it))) };
}

const outputs = [];
for (const job of JSON.parse(readFileSync(argv[3], "utf8"))) outputs.push(await run(job));
writeFileSync(argv[4], JSON.stringify(outputs));
exit(0);
