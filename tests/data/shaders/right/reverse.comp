#version 450
// check reverse.toml
// In place, with a barrier that is only on shared memory between its loads and its stores.
layout(local_size_x = 96) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() {
    const uint start = gl_WorkGroupID.x * 96u;
    const uint own = data[start + gl_LocalInvocationIndex];
    barrier();
    data[start + 95u - gl_LocalInvocationIndex] = own;
}
