/*
 * The text of the source files that a profile names. It is read when it is wanted, and is no part of the profile.
 *
 * The text of a file that has changed is withheld, since its lines would stand beside the costs of others. The best
 * evidence decides whether it has: the compiler's digest; or the digest that the run took; or else the file's time.
 */
#pragma once

#include "loader/source/lines.h"

/*
 * How well a file fits the profile. After SOURCE_UNREAD the values go from best to worst, and are compared as numbers.
 */
enum source_state {
    SOURCE_UNREAD,
    SOURCE_FITS,
    SOURCE_TRUSTED, /* The file is newer, but the user has named its directory. */
    SOURCE_NEWER,   /* The file is newer than the program or the profile, and nothing tells whether it has changed. */
    SOURCE_CHANGED,
    SOURCE_MISSING,
};

struct source_text {
    enum source_state state;
    owned_texts lines;
};

struct sources {
    const struct lines *lines;
    /* The user's directories, which are tried first, with each ending of a file's path. */
    const text_list *directories;
    struct source_text *texts; /* For each file. */
};

void sources_init(struct sources *sources, const struct lines *lines, const text_list *directories);
void sources_free(struct sources *sources);

/*
 * A line's text, with tabs expanded and no line ending; or why it is withheld. Null if the file is missing or too
 * short.
 */
const char *sources_line(struct sources *sources, const struct source_file *file, uint32_t line);

/* Fills in `seen` from the file as it is now, unless the compiler gave a digest. */
void source_file_observe(struct source_file *file, int64_t build_time);
