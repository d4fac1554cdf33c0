import { facts } from "./facts.js";

/**
 * @typedef {typeof facts.withSubgroups} Way
 *
 * @typedef {object} Choices
 * @property {number} capacity The most elements
 * @property {boolean} [subgroups] False does without them, even where the device has them
 * @property {string} [example] The file of your own edit of the example
 * @property {GPUBindGroupEntry[]} [bindings] What that has in group 0 beside the example's, from binding 6 on
 * @property {(file: string) => string | Promise<string>} [load] Gives a WGSL file's text, in place of a fetch
 *
 * @typedef {object} Count
 * @property {number} [count]
 * @property {{buffer: GPUBuffer, offset?: number}} [countFrom] The u32 at this byte of a buffer with COPY_SRC usage. It
 *   is read when the commands run. `count` then limits it, or else the capacity does.
 *
 * @typedef {object} Dispatch
 * @property {number[]} constants The count, the workgroups, and the rest of the example's `Constants`
 * @property {(GPUBuffer | undefined)[]} buffers By binding
 */

const UNIFORM_STRIDE = 256;

/**
 * The features and the limits to ask an adapter for. Without them the device gets the slower file.
 * @param {GPUAdapter} adapter
 */
export function deviceDescriptor(adapter) {
  /** @type {GPUFeatureName[]} */
  const features = facts.type === "f16" ? ["subgroups", "shader-f16"] : ["subgroups"];
  const limits = /** @type {const} */ ([
    "maxComputeInvocationsPerWorkgroup",
    "maxComputeWorkgroupSizeX",
    "maxComputeWorkgroupStorageSize",
    "maxStorageBufferBindingSize",
    "maxBufferSize",
  ]);
  return {
    requiredFeatures: features.filter((feature) => adapter.features.has(feature)),
    requiredLimits: Object.fromEntries(limits.map((limit) => [limit, adapter.limits[limit]])),
  };
}

/**
 * The size of a buffer for so many elements. The shader may reach it 16 bytes at a time.
 * @param {number} count
 */
export function bufferBytes(count, elementBytes = facts.elementBytes) {
  return 16 * Math.max(Math.ceil((count * elementBytes) / 16), Math.ceil(elementBytes / 16));
}

/**
 * Why a device can't take the file that has subgroups, if it can't.
 * @param {GPUDevice} device
 */
export function whyNoSubgroups({ features, limits }) {
  const { workgroup, sharedBytes } = facts.withSubgroups;
  if (!features.has("subgroups")) return "the device has no subgroups";
  const language = globalThis.navigator?.gpu?.wgslLanguageFeatures;
  if (language && !language.has("subgroup_id")) return "this browser's WGSL has no subgroup_id";
  if (workgroup > Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX)) {
    return `the device takes no workgroup of ${workgroup}`;
  }
  const hasRoom = sharedBytes <= limits.maxComputeWorkgroupStorageSize;
  return hasRoom ? undefined : `the device lacks ${sharedBytes} bytes of shared memory`;
}

/**
 * @param {unknown} condition
 * @param {string} otherwise
 * @returns {asserts condition}
 */
export function demand(condition, otherwise) {
  if (!condition) throw new Error(`${facts.name}: ${otherwise}`);
}

/**
 * @param {string} name
 * @param {number | undefined} value
 * @param {number} least
 * @param {number} most
 */
export function wholeNumber(name, value, least, most) {
  const isRight = value !== undefined && Number.isInteger(value) && value >= least && value <= most;
  const shown = typeof value === "string" ? `the string "${value}"` : value;
  demand(isRight, `${name} is ${shown}, and must be a whole number from ${least} to ${most}`);
  return value;
}

/**
 * @param {string} name
 * @param {GPUBuffer | undefined} buffer
 * @param {number} bytes
 */
export function checked(name, buffer, bytes) {
  demand(buffer && buffer.usage & GPUBufferUsage.STORAGE, `${name} must be a buffer with STORAGE usage`);
  demand(buffer.size >= bytes, `${name} has ${buffer.size} bytes, and needs ${bytes}`);
  return buffer;
}

/**
 * A misspelt option would leave its default in force.
 * @param {object} others
 */
export function refuseOthers(others) {
  const [name] = Object.keys(others);
  demand(name === undefined, `there is no option ${name}`);
}

/** @param {string} file */
async function fetched(file) {
  const response = await fetch(new URL(file, import.meta.url));
  demand(response.ok, `can't fetch ${file}: ${response.status}`);
  return response.text();
}

/**
 * What dispatches, and its state, for the better of the two files that the device takes.
 * @param {GPUDevice} device
 * @param {Choices} choices
 * @param {number} most The largest capacity that the shader takes
 */
export async function prepare(device, choices, most) {
  const { capacity, subgroups = true, example = facts.example, bindings = [], load = fetched, ...others } = choices;
  refuseOthers(others);
  const usesSubgroups = subgroups && !whyNoSubgroups(device);
  const way = usesSubgroups ? facts.withSubgroups : facts.withoutSubgroups;
  const { maxComputeWorkgroupsPerDimension: mostGroups, maxStorageBufferBindingSize: mostBytes } = device.limits;
  const mostTiles = way.algorithm === "direct" ? mostGroups : Infinity;
  const fits = Math.floor((16 * Math.floor(mostBytes / 16)) / facts.elementBytes);
  wholeNumber("capacity", capacity, 0, Math.min(most, mostTiles * way.tileSize, fits));
  demand(facts.type !== "f16" || device.features.has("shader-f16"), "the device has no shader-f16");

  const directives = (usesSubgroups ? "enable subgroups;" : "") + (facts.type === "f16" ? "enable f16;" : "");
  const [own, exported] = await Promise.all([load(example), load(way.file)]);
  const module = device.createShaderModule({ label: way.file, code: `${directives}${own}\n${exported}` });
  for (const { type, lineNum, message } of (await module.getCompilationInfo()).messages) {
    const past = lineNum - own.split("\n").length;
    demand(type !== "error", `${past > 0 ? `${way.file}:${past}` : `${example}:${lineNum}`}: ${message}`);
  }
  const pipeline = await device.createComputePipelineAsync({ label: facts.name, layout: "auto", compute: { module } });

  const tiles = (/** @type {number} */ count) => Math.max(Math.ceil(count / way.tileSize), 1);
  const state = device.createBuffer({
    size: way.state.fixed + way.state.each * Math.ceil(tiles(capacity) / way.state.tiles),
    usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST,
  });
  const resident = way.algorithm === "direct" ? Infinity : way.groups;
  const groups = (/** @type {number} */ count) => Math.min(tiles(count), resident);
  return { usesSubgroups, way, state, groups, dispatch: recorder(device, pipeline, bindings) };
}

/**
 * The count to dispatch for.
 * @param {Count} asked
 * @param {number} capacity
 */
export function largestCount({ count, countFrom }, capacity) {
  if (countFrom) {
    const { buffer, offset = 0 } = countFrom;
    demand(buffer?.usage & GPUBufferUsage.COPY_SRC, "countFrom.buffer must be a buffer with COPY_SRC usage");
    wholeNumber("countFrom.offset", offset, 0, buffer.size - 4);
    demand(offset % 4 === 0, "countFrom.offset is in bytes, and must be a multiple of 4");
  }
  return wholeNumber("count", countFrom ? (count ?? capacity) : count, 0, capacity);
}

/**
 * Gives a function that records dispatches. Their constants never change once they are recorded, so one encoder may
 * hold any number of them, and those that repeat the last ones cost no new buffer.
 * @param {GPUDevice} device
 * @param {GPUComputePipeline} pipeline
 * @param {GPUBindGroupEntry[]} bindings The user's
 */
function recorder(device, pipeline, bindings) {
  const uniformBinding = facts.op === "sort" ? 5 : 4;

  /** @param {Dispatch[]} dispatches */
  function bind(dispatches) {
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    const uniforms = device.createBuffer({ size: UNIFORM_STRIDE * dispatches.length, usage });
    const groups = dispatches.map(({ constants, buffers }, index) => {
      const offset = UNIFORM_STRIDE * index;
      device.queue.writeBuffer(uniforms, offset, new Uint32Array(constants));
      const mostBytes = device.limits.maxStorageBufferBindingSize;
      /** @type {GPUBindGroupEntry[]} */
      const entries = buffers.flatMap((buffer, binding) =>
        buffer ? [{ binding, resource: { buffer, size: Math.min(buffer.size - (buffer.size % 4), mostBytes) } }] : [],
      );
      entries.push({ binding: uniformBinding, resource: { buffer: uniforms, offset, size: UNIFORM_STRIDE } });
      entries.push(...bindings);
      return device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    });
    return { uniforms, groups };
  }

  /** @type {{key: string} & ReturnType<typeof bind> | undefined} */
  let last;
  /** @type {(encoder: GPUCommandEncoder, dispatches: Dispatch[], asked: Count) => void} */
  return (encoder, dispatches, { countFrom }) => {
    const key = `${Boolean(countFrom)} ${dispatches.map((dispatch) => dispatch.constants)}`;
    if (last?.key !== key) last = { key, ...bind(dispatches) };
    const { uniforms, groups } = last;
    for (let index = 0; countFrom && index < dispatches.length; index++) {
      encoder.copyBufferToBuffer(countFrom.buffer, countFrom.offset ?? 0, uniforms, UNIFORM_STRIDE * index, 4);
    }
    const pass = encoder.beginComputePass({ label: facts.name });
    pass.setPipeline(pipeline);
    dispatches.forEach(({ constants }, index) => {
      pass.setBindGroup(0, groups[index]);
      pass.dispatchWorkgroups(constants[1]);
    });
    pass.end();
  };
}
