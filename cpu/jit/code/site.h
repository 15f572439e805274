/* A place where generated code can stop and hand over to C, and what C must know to carry on from there. */
#pragma once

#include "cpu/jit/plan/region.h"

enum site_kind {
    SITE_BUDGET,  /* Before a block, since the budget may not last through it. */
    SITE_STOP,    /* At the operation `ref`: a trap, or an access that faults. */
    SITE_EXIT,    /* At an exit that generated code cannot follow by itself. */
    SITE_ARRIVAL, /* At a location whose block was not known. */
    SITE_NO_CODE, /* At the block in REGISTER_TARGET, which had no entry. */
    SITE_SLOW_OP, /* For C to carry out the operation `ref` and come straight back. */
};

/* What C can do so that a SITE_EXIT is not reached again. */
enum site_remedy {
    REMEDY_NONE,
    REMEDY_COMPILE_EXIT,          /* Compile the exit, now that it has been taken, and jump there from `origin`. */
    REMEDY_CACHE_TARGET,          /* Put the computed target in the site's cache. */
    REMEDY_SHARE_OR_CACHE_TARGET, /* The same, but a jump goes in the region's. */
};

enum place_kind {
    PLACE_REGISTER,
    PLACE_SLOT,
    PLACE_SPILL,
    PLACE_OWED_TO_SLOT, /* Not where the value is, but a flag that it has yet to be written to. */
};

/* Where a value is at a site. One that has no place is worked out from its operands. */
struct value_place {
    ir_ref ref;
    uint16_t where; /* The register or slot. */
    uint8_t kind;
};

struct site {
    uint8_t kind;
    uint8_t way;
    uint8_t remedy;
    bool is_counted;         /* The exit's edge has been taken. */
    bool has_base_pinning;   /* Rather than the region's. */
    bool target_is_computed; /* It is in REGISTER_TARGET. */
    ir_ref ref;
    struct region_block *block; /* Null at a site that no region has of its own. */
    union {
        const struct value_place *places;
        uint64_t target;
    };
    union {
        const uint8_t *jump_end; /* That leads to an arrival. */
        const uint8_t *origin;
        struct site_cache *cache;
        size_t place_count;
    };
};

enum {
    ACCESS_MAX_LEAD_IN = 16, /* The bytes that may come between an access site and the instruction that faults. */
};

/* A guest access in generated code. */
struct access_site {
    const uint8_t *code;
    const struct site *site;
};
