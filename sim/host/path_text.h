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

/* The absolute path that follows an option, as in --out=/x, of=/x and -o/x. Otherwise the whole word. */
static inline const char *path_in_argument(const char *word)
{
    const char *path = strchr(word, '/');
    if (!path || path == word)
        return word;

    bool follows_name = path[-1] == '=' && !memchr(word, ' ', path - word);
    return follows_name || (word[0] == '-' && path == word + 2) ? path : word;
}

/*
 * Whether the file lies beside the argument and has the same stem, as x.gz does with x, and x.db-wal with x.db. Such a
 * file is the user's too: if gzip's output were dropped, its input would be lost. Both paths are absolute.
 */
static inline bool path_is_named_after(const char *path, const char *argument)
{
    const char *name = strrchr(argument, '/') + 1;
    /* The directory and the stem, which ends at the first dot after the name's first character. */
    size_t length = name - argument + 1 + strcspn(name + 1, ".");

    return strncmp(path, argument, length) == 0 && !strchr(path + length, '/') &&
           (path[length] == '\0' || strchr(".-_~", path[length]));
}

static inline bool is_dot_or_dot_dot(const char *name)
{
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}
