// subgroup-bench: --op plus --scan inclusive,exclusive --items 3
enable subgroups;

override SHIFT = 1u;

fn custom_scan(items: ptr<function, array<Element, ITEMS>>, lane: u32) {
    var total = Element();
    for (var i = 0u; i < ITEMS; i++) { total += items[i]; }
    var before = subgroupExclusiveAdd(total) + Element(SHIFT * bench.one);
    for (var i = 0u; i < ITEMS; i++) {
        let through = before + items[i];
        items[i] = select(through, before, SCAN_KIND == SCAN_EXCLUSIVE);
        before = through;
    }
}

@group(0) @binding(0) var<storage, read_write> own: array<array<Element, ITEMS>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var items = own[id.x];
    custom_scan(&items, id.x % SUBGROUP_SIZE);
    own[id.x] = items;
}
