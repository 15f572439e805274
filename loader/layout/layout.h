/* The functions of one address space: those of the catalog's objects where they lie, and those of generated code. */
#pragma once

#include "loader/catalog/placements.h"
#include "loader/generated/names.h"

/* Each call that takes code from its function lists the addresses in `functions.changes`. */
struct layout {
    struct function_map functions;
    struct catalog *catalog;
    struct range_map placements;
    struct range_map likely_copies; /* Placements that hold wherever memory turns out to have the object's bytes. */
    struct generated_code generated;
};

/* The layout must stay where it is. Without memory to read, code outside its objects has no functions. */
void layout_init(struct layout *layout, struct catalog *catalog, const struct guest_memory *memory);
void layout_init_copy(struct layout *layout, const struct layout *original, const struct guest_memory *memory);
void layout_free(struct layout *layout);

/*
 * Adds those of the object's functions that lie between two run-time addresses, in place of whatever was there.
 * `bias` is a run-time address less the link-time one.
 */
void layout_place(struct layout *layout, const struct object *object, uint64_t bias, uint64_t start, uint64_t end);
/* Code on a stack is there to pass a call on to a nested function. */
void layout_place_trampolines(struct layout *layout, uint64_t start, uint64_t end);
/* A function of an object that reaches outside the range keeps that part. */
void layout_remove(struct layout *layout, uint64_t start, uint64_t end);

/* Takes names that the guest has just written, in their order. An object's own symbols take precedence. */
void layout_name_code(struct layout *layout, const code_name_list *names);
