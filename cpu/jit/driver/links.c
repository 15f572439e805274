#include "cpu/jit/driver/links.h"

static const uint8_t *destination(struct jit *jit, struct cached_block *block)
{
    struct jit_block *known = block->compiled;

    if (block->entry)
        return block->entry;
    if (!known->arrival) {
        enum code_area area = code_switch(&jit->emitter->code, AREA_COLD);
        known->arrival = jit->emitter->code.as.next;
        x86_move(jit->emitter->as, 8, x86_reg(REGISTER_TARGET), x86_imm((intptr_t)block));
        x86_jump(jit->emitter->as, X86_ALWAYS, jit->no_code);
        code_switch(&jit->emitter->code, area);
    }
    return known->arrival;
}

static void cut(struct jit *jit, const struct link *link, const struct cached_block *target)
{
    if (link->origin)
        x86_write_jump(jit->emitter->as, link->origin, link_emit_redo(jit->emitter, link, target->code.location));
    else
        link_after_call(jit, link->from, link->jump_end);
}

void link_add(struct jit *jit, struct link link)
{
    struct cached_block *target = link.target;

    if (!target) {
        link_after_call(jit, link.from, link.jump_end);
        return;
    }
    if (target->is_stale) {
        cut(jit, &link, target);
        return;
    }

    struct jit_block *known = jit_block_of(&jit->emitter->store, target);

    link.next = known->links;
    known->links = arena_copy(&jit->emitter->store, &link, sizeof link);
    x86_patch(jit->emitter->as, link.jump_end, destination(jit, target));
}

void link_after_call(struct jit *jit, struct region_block *from, const uint8_t *jump_end)
{
    uint64_t location = from->block->code.next_location;
    struct cached_block *target = block_map_find(from->block->map, location);
    struct site arrival = {
        SITE_ARRIVAL, .has_base_pinning = true, .block = from, .target = location, .jump_end = jump_end,
    };

    if (target)
        link_add(jit, (struct link){ jump_end, .from = from, .target = target });
    else
        x86_patch(jit->emitter->as, jump_end, emit_stub(jit->emitter, arrival));
}

const uint8_t *link_emit_redo(struct emitter *e, const struct link *link, uint64_t target)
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
    return emit_stub(e, redo);
}

/* The links from dropped regions are forgotten on the way. */
void links_aim(struct jit *jit, struct cached_block *block)
{
    for (struct link **place = &block->compiled->links, *link; (link = *place);) {
        if (link->from->region->is_dropped) {
            *place = link->next;
        } else {
            x86_patch(jit->emitter->as, link->jump_end, destination(jit, block));
            place = &link->next;
        }
    }
}

void links_cut(struct jit *jit, const struct cached_block *block)
{
    for (const struct link *link = block->compiled->links; link; link = link->next) {
        if (!link->from->region->is_dropped)
            cut(jit, link, block);
    }
}
