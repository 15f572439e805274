/* Tells the call tracker which functions are not what they seem: stubs, cold parts, and a few of the runtimes' own. */
#pragma once

#include "loader/image/image.h"

/* Whether a section with this name, such as .plt, has only stubs. */
bool section_holds_stubs(const char *name);
/* Whether linkers give such a name to the stubs that they make. */
bool is_stub_name(const char *name);

/* Sets each function's `role`, and joins cold parts to their functions, once all have their bounds and names. */
void image_assign_roles(struct image *image);
