/*
 * Gives generated code the names that the guest writes for profilers. A name may come before its code runs, after it,
 * or, from a buffer, even after other code has taken its place.
 */
#pragma once

#include "loader/generated/code.h"

struct code_name {
    struct code_range range; /* Not empty. */
    const char *text;        /* The name, which need not end with a zero. */
    size_t length;
    const uint8_t *bytes; /* Null, or the code as it was when the name was written. */
};

typedef ARRAY(struct code_name) code_name_list;

/* Adds a name, unless it is empty or its addresses make no sense. */
void code_names_add(code_name_list *names, uint64_t start, uint64_t size, struct code_name name);

/* Takes names that the guest has just written, in their order. No object may lie at their addresses. */
void names_apply(struct generated_code *code, const code_name_list *names);
/*
 * Gives a copy of an object's function the original's name, which lasts until the guest names the copy. It does nothing
 * if the copy would overlap code that has run or has a name.
 */
void names_borrow(struct generated_code *code, const struct image_function *original, uint64_t entry);
