// check clusters.wgsl --set params.slices=16 --set count=200
struct Params { slices: u32, count: u32 }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> lights: array<vec4<f32>>;
@group(0) @binding(2) var<storage, read_write> per_slice: array<atomic<u32>>;
var<workgroup> bins: array<atomic<u32>, 16>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) own: u32) {
    if id.x < params.count { atomicAdd(&bins[u32(lights[id.x].z * f32(params.slices))], 1u); }
    workgroupBarrier();
    if own < params.slices { atomicAdd(&per_slice[own], atomicLoad(&bins[own])); }
}
