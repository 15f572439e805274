/* The files that people edit, which describe cores and boards. Each kind also has built-in ones. */
#pragma once

#include "support/base/error.h"
#include "support/containers/array.h"

/* scripts/embed-files.sh makes a list of these, which ends with a null name. */
struct builtin_file {
    const char *name;
    const char *text;
};

struct ini_kind {
    const char *name; /* Also that of the section that describes the whole. */
    const struct builtin_file *builtins;
    /* Null, or whether a key may appear more than once. */
    bool (*may_repeat)(const char *section, const char *key, const char *value);
};

struct ini_entry {
    char *section, *key, *value;
    unsigned line;
};

struct ini_file {
    char *path; /* Or a built-in one's name. */
    unsigned depth;
    ARRAY(struct ini_entry) entries;
};

/* Ignores letter case. Null if there is none. */
const struct builtin_file *builtin_file_find(const struct builtin_file *builtins, const char *name);

/* Reads a built-in one or a file. `extender` is null, or the file that names it. Release it even if this fails. */
bool ini_file_read(struct ini_file *file, const struct ini_kind *kind, const char *name_or_path,
                   const struct ini_file *extender, struct error *err);
void ini_file_free(struct ini_file *file);

/* Its name without the directory and `.ini`. Release the result with free. */
char *ini_file_stem(const struct ini_file *file);
/* Says where the entry stands, and what is wrong with it. Returns false. */
bool ini_file_blame(const struct ini_file *file, const struct ini_entry *entry, const struct error *cause,
                    struct error *err);

/* Names are the same in any letter case, and with `-` or a space for `_`. */
bool ini_names_match(const char *a, const char *b);
/* Release the result with free. */
char *ini_copy_trimmed(const char *start, size_t length);
