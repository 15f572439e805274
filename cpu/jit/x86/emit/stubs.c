/* The code that hands over to C, and the account of what has been emitted. */
#include "cpu/jit/x86/emit/emitter.h"

const struct site *emit_add_site(struct emitter *e, struct site site)
{
    if (e->places.count > 0) {
        site.places = arena_copy(&e->store, e->places.items, e->places.count * sizeof *site.places);
        site.place_count = e->places.count;
        e->places.count = 0;
    }
    return arena_copy(&e->store, &site, sizeof site);
}

void emit_leave(struct emitter *e, const struct site *site)
{
    x86_move(e->as, 8, x86_reg(RAX), x86_imm((intptr_t)site));
    x86_jump(e->as, X86_ALWAYS, site->has_base_pinning ? e->jit->leave_with_base_pinning : e->jit->leave);
}

const uint8_t *emit_stub(struct emitter *e, struct site site)
{
    enum code_area area = code_switch(&e->code, AREA_COLD);
    const uint8_t *stub = e->as->next;

    emit_leave(e, emit_add_site(e, site));
    code_switch(&e->code, area);
    return stub;
}

struct code_marks emit_mark_code(const struct emitter *e)
{
    struct code_marks marks;

    for (unsigned area = 0; area < AREA_COUNT; area++)
        marks.next[area] = code_next_in(&e->code, area);
    return marks;
}

void emit_report_code(struct emitter *e, const struct block *block, struct code_marks since)
{
    const struct jit_watcher *watcher = e->jit->options.watcher;

    for (unsigned area = 0; area < AREA_COUNT; area++) {
        size_t size = code_next_in(&e->code, area) - since.next[area];
        enum code_role role = area == AREA_HOT ? CODE_MAIN : CODE_SIDE;
        *(role == CODE_MAIN ? &e->emitted->main_bytes : &e->emitted->side_bytes) += size;
        if (watcher && size > 0)
            watcher->code_emitted(watcher->owner, block ? role : CODE_RUNTIME, block, since.next[area], size);
    }
}
