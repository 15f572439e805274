/* Opens the viewer's libraries with dlopen, and names the package to install if one is missing. */
#include "sim/view/sdl/libraries.h"

#include <dlfcn.h>

#include "support/containers/array.h"

enum library {
    LIBRARY_SDL,
    LIBRARY_TTF,
    LIBRARY_PNG,
    LIBRARY_FONTCONFIG,
    LIBRARY_COUNT,
};

static const struct {
    const char *file, *package;
} files[LIBRARY_COUNT] = {
    /* clang-format off */
    [LIBRARY_SDL]        = { "libSDL2-2.0.so.0",     "libsdl2-2.0-0" },
    [LIBRARY_TTF]        = { "libSDL2_ttf-2.0.so.0", "libsdl2-ttf-2.0-0" },
    [LIBRARY_PNG]        = { "libpng16.so.16",       "libpng16-16" },
    [LIBRARY_FONTCONFIG] = { "libfontconfig.so.1",   "libfontconfig1" },
    /* clang-format on */
};

static const struct {
    enum library library;
    const char *name;
    size_t offset;
} functions[] = {
#define FUNCTION(library, name) { LIBRARY_##library, #name, offsetof(struct libraries, name) },
#include "sim/view/sdl/functions.def"
#undef FUNCTION
};

bool libraries_load(struct libraries *libraries, struct error *err)
{
    void *handles[LIBRARY_COUNT] = { 0 };

    for (size_t i = 0; i < COUNT(functions); i++) {
        enum library library = functions[i].library;
        if (!handles[library])
            handles[library] = dlopen(files[library].file, RTLD_NOW | RTLD_NODELETE);

        void *function = handles[library] ? dlsym(handles[library], functions[i].name) : NULL;
        if (!function)
            return error_set(err, "the viewer needs the package %s; install or update it (%s)", files[library].package,
                             dlerror());
        memcpy((char *)libraries + functions[i].offset, &function, sizeof function);
    }
    return true;
}
