#version 450
// check last_workgroup.comp --groups 9
// A sum in one pass: the workgroup that finishes last adds up the others' parts.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) coherent buffer Parts { uint parts[]; };
layout(binding = 2) buffer Result { uint finished; uint total; };
shared uint sums[64];

void main() {
    const uint own = gl_LocalInvocationIndex;
    sums[own] = values[gl_GlobalInvocationID.x];
    for (uint half_ = 32u; half_ > 0u; half_ /= 2u) {
        barrier();
        if (own < half_) sums[own] += sums[own + half_];
    }
    if (own != 0u) return;
    parts[gl_WorkGroupID.x] = sums[0];
    memoryBarrierBuffer();
    if (atomicAdd(finished, 1u) != gl_NumWorkGroups.x - 1u) return;
    memoryBarrierBuffer();
    uint all_ = 0u;
    for (uint i = 0u; i < gl_NumWorkGroups.x; i++) all_ += parts[i];
    total = all_;
}
