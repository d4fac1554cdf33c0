// Refuses a misspelt value, which the preprocessor would read as 0. Each header that reads the
// defines includes this again, since they may have been set again in between.
#if SCAN_OP < SCAN_PLUS || SCAN_OP > SCAN_XOR
#error "SCAN_OP must be SCAN_PLUS, SCAN_BALLOT, SCAN_MUL, SCAN_MIN, SCAN_MAX, SCAN_AND, SCAN_OR or SCAN_XOR"
#elif SCAN_KIND < SCAN_INCLUSIVE || SCAN_KIND > SCAN_REDUCE
#error "SCAN_KIND must be SCAN_INCLUSIVE, SCAN_EXCLUSIVE or SCAN_REDUCE"
#elif SCAN_TYPE < SCAN_U32 || SCAN_TYPE > SCAN_U64
#error "SCAN_TYPE must be SCAN_U32, SCAN_I32, SCAN_F32 or SCAN_U64"
#elif SCAN_VARIANT < SCAN_NATIVE || SCAN_VARIANT > SCAN_TUNED
#error "SCAN_VARIANT must be SCAN_NATIVE, SCAN_EMULATED or SCAN_TUNED"
#elif SCAN_LANES < SCAN_LANES_PREDICATED || SCAN_LANES > SCAN_LANES_SPARSE
#error "SCAN_LANES must be one of the SCAN_LANES_ values in scan_config.hlsli"
#elif SCAN_ORDER < SCAN_ORDER_SCAN_FIRST || SCAN_ORDER > SCAN_ORDER_PAIRS
#error "SCAN_ORDER must be one of the SCAN_ORDER_ values in scan_config.hlsli"
#elif SCAN_ACROSS < SCAN_ACROSS_TREE || SCAN_ACROSS > SCAN_ACROSS_RAKE
#error "SCAN_ACROSS must be one of the SCAN_ACROSS_ values in scan_config.hlsli"
#endif
