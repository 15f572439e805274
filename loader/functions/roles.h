/* Tells the call tracker which functions are not what they seem: stubs, cold parts, and a few of the runtimes' own. */
#pragma once

#include "loader/image/image.h"

bool section_holds_stubs(const char *name);
bool is_stub_name(const char *name);

/* Call it once the functions have their bounds and names. */
void image_assign_roles(struct image *image);
