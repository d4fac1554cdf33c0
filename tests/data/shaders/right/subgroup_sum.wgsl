// check subgroup_sum.wgsl
enable subgroups;
@group(0) @binding(0) var<storage, read> values: array<i32>;
@group(0) @binding(1) var<storage, read_write> total: atomic<i32>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(subgroup_invocation_id) lane: u32) {
    let sum = subgroupAdd(values[id.x] - 100);
    if lane == 0u { atomicAdd(&total, sum); }
}
