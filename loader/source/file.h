/* A source file that debug information names: where it is, and which version of it the program was built from. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The MD5 of a file. A zeroed digest is not known. */
struct source_digest {
    uint8_t bytes[16];
};

/* What the host showed of a source file. It would differ on another host, so sim.profile has none of it. */
struct source_observation {
    struct source_digest digest; /* The file's digest when the program ran, with CRLF taken as LF. */
    bool was_newer;              /* When the program ran, the file was newer than the program. */
    int64_t profile_time;        /* When the profile was written, as modification_time gives it; or 0. */
};

/* The file's path is `directory` followed by `name`. */
struct source_file {
    char *directory; /* The compiler's directory, ending with a slash; or empty, if the file lies outside that. */
    char *name;
    struct source_digest compiled; /* The digest that the compiler recorded. */
    struct source_observation seen;
};

/*
 * Makes a file from a path as libdw gives it, and the compiler's directory, which may be empty. The caller frees its
 * `directory` and `name`.
 */
struct source_file source_file_locate(const char *directory, const char *path);

/* The whole path. Release it with free. */
char *source_file_path(const struct source_file *file) __attribute__((returns_nonnull));

/*
 * Adds what another compilation unit or profile knows of the same file. If the two had different versions of it, the
 * digest becomes one that no version matches.
 */
void source_file_join(struct source_file *file, const struct source_file *other);

static inline bool source_digests_match(const struct source_digest *a, const struct source_digest *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static inline bool source_digest_is_known(const struct source_digest *digest)
{
    return !source_digests_match(digest, &(struct source_digest){ 0 });
}
