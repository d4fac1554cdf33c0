// The subgroups of a workgroup.

// A workgroup has so many subgroups at the width that this scan is for, and at no other.
SGB_STATIC const uint sgb_subgroups = SGB_WORKGROUP_SIZE / SGB_WIDTH;

// The same lane. A driver knows the count of subgroups, so at that width it gets constants for what was counted.
SgbLane sgb_with_constants(SgbLane lane) {
    lane.width = SGB_SELECT(SGB_SUBGROUPS == sgb_subgroups, uint(SGB_WIDTH), lane.width);
    lane.last = SGB_SELECT(SGB_SUBGROUPS == sgb_subgroups, uint(SGB_WIDTH - 1), lane.last);
    return lane;
}
