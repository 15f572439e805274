/* Memory accesses by the `size` field of loads and stores: 0 for a byte, up to 4 for a quadword. */
#pragma once

#include <assert.h>

#include "cpu/arm/a64/lift/registers.h"
#include "support/containers/array.h"

static inline enum ir_memory_type a64_memory_type(unsigned size, bool is_signed)
{
    static const enum ir_memory_type types[][2] = {
        { IR_U8, IR_S8 }, { IR_U16, IR_S16 }, { IR_U32, IR_S32 }, { IR_U64, IR_U64 }, { IR_U128, IR_U128 },
    };
    assert(size < COUNT(types));
    return types[size][is_signed];
}

/* Zero-extended to an IR_I64. */
static inline ir_ref a64_load(struct lifter *l, unsigned size, ir_ref address)
{
    return ir_load(l->ir, IR_I64, a64_memory_type(size, false), address);
}

static inline void a64_store(struct lifter *l, unsigned size, ir_ref address, ir_ref value)
{
    ir_store(l->ir, a64_memory_type(size, false), address, value);
}
