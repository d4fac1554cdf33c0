// Both lanes of a pair get its total, and the even one takes the other's off again.
#define FIRST_STEP const uint other = sgb_word_xor(value, 1u, index); value += other; own += other * MASK(index % 2 == 0)
#include "scan.hlsli"
