// check raw_addresses.hlsl --set scale=2.5
struct Pushed { uint64_t source; uint64_t target; float scale; };
[[vk::push_constant]] Pushed pushed;

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    const float own = vk::RawBufferLoad<float>(pushed.source + 4 * id.x);
    vk::RawBufferStore<float>(pushed.target + 4 * id.x, own * pushed.scale);
}
