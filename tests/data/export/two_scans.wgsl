@group(0) @binding(0) var<storage, read> inputs: array<u32>;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;
@group(0) @binding(2) var<storage, read_write> gaps: array<u32>;

@compute @workgroup_size(sum_WORKGROUP_SIZE)
fn main(invocation: sum_Invocation, workgroup: sum_Workgroup) {
    let lane = sum_lane(invocation, workgroup, 1u);
    let again = most_Workgroup(workgroup.grid, workgroup.subgroups, workgroup.most_lanes);
    let most = most_lane(most_Invocation(invocation.index, invocation.lane, invocation.subgroup), again, 1u);

    let value = inputs[invocation.index];
    sums[invocation.index] = sum_workgroup_scan_value(value, lane, workgroup);
    gaps[invocation.index] = most_workgroup_scan_value(value, most, again) - value;
}
