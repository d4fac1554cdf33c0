{# What a sort's example does with its push constants, in any language. #}
    {{name}}_dispatch dispatch;
    dispatch.count = constants.count;
#ifdef {{name}}_COUNT_FROM_BUFFER
    if (reads_count && constants.count_word != 0xffffffffu) dispatch.count = min(constants.count, counts[constants.count_word]);
#endif
    dispatch.groups = constants.groups;
    dispatch.phase = constants.phase;
    dispatch.pass_index = constants.pass_index;
    dispatch.first_bit = constants.first_bit;
    dispatch.bits = constants.bits;
    dispatch.is_descending = (constants.flags & 1u) != 0u;
    dispatch.takes_indices = (constants.flags & 2u) != 0u;
