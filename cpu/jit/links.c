#include "cpu/jit/links.h"

static const uint8_t *destination(struct jit *jit, struct block *block)
{
    struct jit_block *known = block->compiled;

    if (block->entry)
        return block->entry;
    if (!known->arrival) {
        enum code_area area = code_switch(&jit->code, AREA_COLD);
        known->arrival = jit->code.as.next;
        x86_move(&jit->code.as, 8, x86_reg(REGISTER_TARGET), x86_imm((intptr_t)block));
        x86_jump(&jit->code.as, X86_ALWAYS, jit->no_code);
        code_switch(&jit->code, area);
    }
    return known->arrival;
}

void link_add(struct jit *jit, struct link link, struct block *target)
{
    struct jit_block *known = jit_block_of(&jit->store, target);

    link.next = known->links;
    known->links = arena_copy(&jit->store.lasting, &link, sizeof link);
    x86_patch(&jit->code.as, link.jump_end, destination(jit, target));
}

void link_after_call(struct jit *jit, struct region_block *from, const uint8_t *jump_end)
{
    uint64_t location = from->block->next_location;
    struct block *target = block_map_find(from->block->map, location);
    struct site arrival = {
        SITE_ARRIVAL, .has_base_pinning = true, .block = from, .target = location, .jump_end = jump_end,
    };

    if (target)
        link_add(jit, (struct link){ jump_end, .from = from }, target);
    else
        x86_patch(&jit->code.as, jump_end, runtime_emit_stub(jit, arrival));
}

const uint8_t *link_emit_redo(struct jit *jit, const struct link *link, uint64_t target)
{
    struct site redo = {
        .kind = SITE_EXIT,
        .way = link->way,
        .remedy = REMEDY_COMPILE_EXIT,
        .is_counted = true,
        .block = link->from,
        .target = target,
        .origin = link->origin,
    };
    return runtime_emit_stub(jit, redo);
}

/* The links from dropped regions are forgotten on the way. */
void links_aim(struct jit *jit, struct block *block)
{
    for (struct link **place = &block->compiled->links, *link; (link = *place);) {
        if (link->from->region->is_dropped) {
            *place = link->next;
        } else {
            x86_patch(&jit->code.as, link->jump_end, destination(jit, block));
            place = &link->next;
        }
    }
}

void links_cut(struct jit *jit, const struct block *block)
{
    for (const struct link *link = block->compiled->links; link; link = link->next) {
        if (link->from->region->is_dropped)
            continue;
        if (link->origin)
            x86_write_jump(&jit->code.as, link->origin, link_emit_redo(jit, link, block->location));
        else
            link_after_call(jit, link->from, link->jump_end);
    }
}
