/* Aims and cuts links, by having the back end patch their jumps. */
#include "cpu/jit/driver/links.h"

/* Where the links to a block should lead now. */
static const uint8_t *destination(struct jit *jit, struct cached_block *block)
{
    struct jit_block *known = block->compiled;

    if (block->entry)
        return block->entry;
    if (!known->no_code_stub)
        known->no_code_stub = jit->backend->emit_no_code_stub(jit->backend_state, block);
    return known->no_code_stub;
}

static void aim(struct jit *jit, const uint8_t *jump_end, const uint8_t *target)
{
    jit->backend->aim_jump(jit->backend_state, jump_end, target);
}

static const uint8_t *stub_for(struct jit *jit, struct site site)
{
    return jit->backend->emit_stub(jit->backend_state, site);
}

/* Makes a link stop leading to its target, which is stale. The jump after a call is linked afresh at once. */
static void cut(struct jit *jit, const struct link *link, const struct cached_block *target)
{
    if (link->patch_point) {
        const uint8_t *stub = stub_for(jit, link_replacing_site(link, target->code.location));
        jit->backend->write_jump(jit->backend_state, link->patch_point, stub);
    } else {
        link_after_call(jit, link->from, link->jump_end);
    }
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

    struct jit_block *known = jit_block_of(jit_store(jit), target);

    link.next = known->links;
    known->links = arena_copy(jit_store(jit), &link, sizeof link);
    aim(jit, link.jump_end, destination(jit, target));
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
        aim(jit, jump_end, stub_for(jit, arrival));
}

/* The links from dropped regions are forgotten on the way. */
void links_aim(struct jit *jit, struct cached_block *block)
{
    for (struct link **place = &block->compiled->links, *link; (link = *place);) {
        if (link->from->region->is_dropped) {
            *place = link->next;
        } else {
            aim(jit, link->jump_end, destination(jit, block));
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
