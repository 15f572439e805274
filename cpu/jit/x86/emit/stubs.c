/* Keeps the records of sites, and emits the code that hands over to C at them. */
#include "cpu/jit/x86/emit/stubs.h"

const struct site *emit_add_site(struct emitter *e, struct site site)
{
    if (e->places.count > 0) {
        site.places = arena_copy(&e->code->store, e->places.items, e->places.count * sizeof *site.places);
        site.place_count = e->places.count;
        e->places.count = 0;
    }
    return arena_copy(&e->code->store, &site, sizeof site);
}

void emit_leave(struct emitter *e, const struct site *site)
{
    x86_move(e->as, 8, x86_reg(RAX), x86_imm((intptr_t)site));
    x86_jump(e->as, X86_ALWAYS, site->has_base_pinning ? e->runtime->leave_with_base_pinning : e->runtime->leave);
}

const uint8_t *emit_stub(struct emitter *e, struct site site)
{
    enum code_area area = code_switch(e->code, AREA_COLD);
    const uint8_t *stub = x86_here(e->as);

    emit_leave(e, emit_add_site(e, site));
    code_switch(e->code, area);
    return stub;
}

void emit_report_code(struct emitter *e, const struct block *block, struct code_marks since)
{
    emitted_report(e->emitted, e->code, e->shared->options.watcher, block, since);
}
