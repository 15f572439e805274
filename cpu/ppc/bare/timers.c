/*
 * The time base and the decrementer, or the 405's interval timer. Both count the core's cycles. See "Timer Facilities"
 * in Book III of the Power ISA.
 */
#include "cpu/ppc/bare/timers.h"

/*
 * The classic decrementer asks for an interrupt as it passes below zero. The embedded cores' timers ask as they reach
 * zero, and then reload or stop. Gives 0 for a timer that has stopped.
 */
static uint64_t cycles_to_request(const struct ppc_processor *ppc)
{
    return (uint64_t)ppc->decrementer + (ppc->kind == KIND_CLASSIC);
}

void ppc_update_decrementer(struct ppc_processor *ppc)
{
    uint64_t now = processor_now(&ppc->processor);
    uint64_t passed = now - ppc->decremented_until;
    uint64_t due = cycles_to_request(ppc);

    ppc->decremented_until = now;
    if (due == 0)
        return;
    if (passed >= due)
        ppc->tsr |= TSR_DIS;
    if (passed < due || ppc->kind == KIND_CLASSIC)
        ppc->decrementer -= passed;
    else if ((ppc->tcr & TCR_ARE) && ppc->reload > 0)
        ppc->decrementer = ppc->reload - (passed - due) % ppc->reload;
    else
        ppc->decrementer = 0;
}

static bool is_enabled(const struct ppc_processor *ppc)
{
    return ppc->kind == KIND_CLASSIC || (ppc->tcr & TCR_DIE);
}

uint64_t ppc_next_decrement(const struct ppc_processor *ppc)
{
    uint64_t due = cycles_to_request(ppc);
    return due > 0 && is_enabled(ppc) ? ppc->decremented_until + due : CYCLE_NEVER;
}

bool ppc_wants_decrementer_interrupt(const struct ppc_processor *ppc)
{
    return (ppc->tsr & TSR_DIS) && is_enabled(ppc);
}

/* Where the core keeps the decrementer's register of that number, brought up to date; or null if it has none. */
static uint32_t *timer_register(struct ppc_processor *ppc, unsigned spr)
{
    bool is_405 = ppc->kind == KIND_405;

    ppc_update_decrementer(ppc);
    if (spr == (is_405 ? SPR_405_PIT : SPR_DEC))
        return &ppc->decrementer;
    if (ppc->kind == KIND_CLASSIC)
        return NULL;
    if (spr == (is_405 ? SPR_405_TCR : SPR_TCR))
        return &ppc->tcr;
    if (spr == (is_405 ? SPR_405_TSR : SPR_TSR))
        return &ppc->tsr;
    return spr == SPR_DECAR ? &ppc->reload : NULL;
}

static uint64_t time_base(const struct ppc_processor *ppc)
{
    return processor_now(&ppc->processor) + ppc->time_base_offset;
}

bool ppc_read_timer(struct ppc_processor *ppc, unsigned spr, uint32_t *value)
{
    const uint32_t *timer = timer_register(ppc, spr);

    if (spr == SPR_READ_TBL || spr == SPR_READ_TBU)
        *value = time_base(ppc) >> (spr == SPR_READ_TBU ? 32 : 0);
    else if (timer)
        *value = *timer;
    else
        return false;
    return true;
}

bool ppc_write_timer(struct ppc_processor *ppc, unsigned spr, uint32_t value)
{
    uint32_t *timer = timer_register(ppc, spr);
    uint64_t old = time_base(ppc);

    /* A write to one half of the time base moves the offset by the change in that half. */
    if (spr == SPR_TBL)
        ppc->time_base_offset += (uint64_t)value - (uint32_t)old;
    else if (spr == SPR_TBU)
        ppc->time_base_offset += (value - (old >> 32)) << 32;
    else if (timer == &ppc->tsr)
        ppc->tsr &= ~value; /* Writing a one clears the bit. */
    else if (timer)
        *timer = value;
    else
        return false;
    /* The 405 has no DECAR: its timer reloads with the value that was last written to it. */
    if (spr == SPR_405_PIT)
        ppc->reload = value;
    return true;
}
