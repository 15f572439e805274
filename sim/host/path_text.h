/* What the text of a path tells, with nothing looked up. */
#pragma once

#include "support/text/strings.h"

enum {
    PATH_MAX_LINKS = 40, /* The most symbolic links that one lookup follows. */
};

/* If the path is the directory or lies inside it, what follows the directory's name. Otherwise null. */
static inline const char *path_after(const char *path, const char *directory)
{
    if (!starts_with(path, directory))
        return NULL;
    const char *rest = path + strlen(directory);
    return *rest == '\0' || *rest == '/' ? rest : NULL;
}

static inline bool is_dot_or_dot_dot(const char *name)
{
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}
