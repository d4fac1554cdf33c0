// check hillis_steele.toml
override SIZE: u32 = 32;
@group(0) @binding(0) var<storage, read> counts: array<u32>;
@group(1) @binding(0) var<storage, read_write> sums: array<u32>;
var<workgroup> row: array<u32, 128>;

@compute @workgroup_size(SIZE)
fn scan(@builtin(local_invocation_index) own: u32) {
    var sum = counts[own];
    for (var gap = 1u; gap < SIZE; gap *= 2u) {
        row[own] = sum;
        workgroupBarrier();
        if own >= gap { sum += row[own - gap]; }
        workgroupBarrier();
    }
    sums[own] = sum;
}
