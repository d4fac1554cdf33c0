// The primitives for Slang with -target spirv, through its inline SPIR-V.
#ifndef SGB_FOR_SLANG_H
#define SGB_FOR_SLANG_H

#include "sgb_hlsl.h"

uint sgb_count_inclusive(bool bit) {
    const uint4 ballot = WaveActiveBallot(bit);
    return spirv_asm { OpGroupNonUniformBallotBitCount $$uint result Subgroup InclusiveScan $ballot };
}
#define sgb_count_exclusive(bit) WavePrefixCountBits(bit)

uint sgb_word_xor(uint word, uint mask, uint index) {
    return spirv_asm {
        OpCapability GroupNonUniformShuffle;
        OpGroupNonUniformShuffleXor $$uint result Subgroup $word $mask
    };
}

uint sgb_spirv_shuffle_up(uint word, uint distance) {
    return spirv_asm {
        OpCapability GroupNonUniformShuffleRelative;
        OpGroupNonUniformShuffleUp $$uint result Subgroup $word $distance
    };
}
#define sgb_word_up(word, distance) sgb_spirv_shuffle_up(word, distance)

void sgb_spirv_barrier() { spirv_asm { OpControlBarrier Subgroup Subgroup None }; }
#define sgb_converge() sgb_spirv_barrier()
void sgb_subgroup_barrier() { spirv_asm { OpControlBarrier Subgroup Subgroup AcquireRelease|WorkgroupMemory }; }

[ForceInline]
uint sgb_spirv_atomic_load(__ref uint place) { return spirv_asm { OpAtomicLoad $$uint result &place Device None }; }
[ForceInline]
void sgb_spirv_atomic_store(__ref uint place, uint word) { spirv_asm { OpAtomicStore &place Device None $word }; }
#define SGB_ATOMIC_LOAD(place, found) found = sgb_spirv_atomic_load(place)
#define SGB_ATOMIC_STORE(place, word) sgb_spirv_atomic_store(place, word)

#define SGB_COMPILER_REDUCES 1
#define SGB_COMPILER_SCANS 1
#define SGB_COMPILER_EXCLUDES 1
#define SGB_DECLARE_ARITHMETIC
#define SGB_SPIRV(name, number) OpGroupNonUniform##name
#define SGB_SPIRV_ARITHMETIC(operation, value) spirv_asm { \
    OpCapability GroupNonUniformArithmetic; \
    SGB_OPCODE $$SgbElement result Subgroup operation $value }
#define SGB_ARITHMETIC_REDUCE(value) SGB_SPIRV_ARITHMETIC(Reduce, value)
#define SGB_ARITHMETIC_INCLUSIVE(value) SGB_SPIRV_ARITHMETIC(InclusiveScan, value)
#define SGB_ARITHMETIC_EXCLUSIVE(value) SGB_SPIRV_ARITHMETIC(ExclusiveScan, value)

uint sgb_spirv_subgroup_id() {
    return spirv_asm { OpCapability GroupNonUniform; result:$$uint = OpLoad builtin(SubgroupId:uint) };
}
#define SGB_SUBGROUP_ID sgb_spirv_subgroup_id()

#endif
