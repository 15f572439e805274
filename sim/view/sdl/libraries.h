/* SDL2, SDL2_ttf, libpng and Fontconfig. They are loaded when the viewer starts, so no other command pays for them. */
#pragma once

/* Keeps SDL's headers from including the compiler's x86 intrinsics, which the viewer does not use. */
#define SDL_DISABLE_IMMINTRIN_H
#include <SDL2/SDL_ttf.h>
#include <fontconfig/fontconfig.h>
#include <png.h>

#include "support/base/error.h"

/* A pointer to each function in functions.def, under the function's own name. */
struct libraries {
#define FUNCTION(library, name) __typeof__(name) *(name);
#include "sim/view/sdl/functions.def"
#undef FUNCTION
};

/* Loads the libraries, which stay loaded until the process ends. */
bool libraries_load(struct libraries *libraries, struct error *err);
