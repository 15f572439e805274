/* Tries ever looser ways to match a thread or a process, until one finds some. */
#include "profile/analysis/match_threads.h"

#include <fnmatch.h>
#include <string.h>

#include "profile/names/names.h"
#include "support/base/alloc.h"
#include "support/text/option.h"
#include "support/text/strings.h"

enum {
    MAX_LISTED_BYTES = 500,
    THREAD_NAME_LENGTH = 15, /* Linux cuts a thread's name to this many bytes. */
};

/* What a thread goes by, for itself or as a part of its process. */
struct identity {
    uint32_t id;
    const char *name;
    const char *title; /* Or null. */
    const char *alias; /* Null, or a name that is neither shown nor listed. */
    bool may_be_cut;   /* The name may be the start of a longer one. */
};

typedef struct identity identify(const struct profile *profile, const struct profile_thread *thread);

static struct identity of_thread(const struct profile *profile, const struct profile_thread *thread)
{
    (void)profile;
    return (struct identity){ .id = thread->id, .name = thread->name, .may_be_cut = true };
}

static struct identity of_process(const struct profile *profile, const struct profile_thread *thread)
{
    const struct profile_process *process = &profile->processes.items[thread->process];

    return (struct identity){ process->id, profile_process_name(process), process->title, .alias = process->program };
}

static bool has_id(struct identity identity, const char *text)
{
    struct error ignored;
    uint64_t id;

    return option_number(text, &id, &ignored) && id == identity.id;
}

static bool has_name(struct identity identity, const char *text)
{
    return strcmp(identity.name, text) == 0 || (identity.title && strcmp(identity.title, text) == 0);
}

static bool has_alias(struct identity identity, const char *text)
{
    return identity.alias && strcmp(identity.alias, text) == 0;
}

static bool has_cut_name(struct identity identity, const char *text)
{
    return identity.may_be_cut && strlen(identity.name) == THREAD_NAME_LENGTH && starts_with(text, identity.name);
}

/* A program may be given by the path that it was started by. */
static bool has_name_of_path(struct identity identity, const char *text)
{
    return strcmp(identity.name, basename(text)) == 0;
}

static bool fits_glob(struct identity identity, const char *text)
{
    return fnmatch(text, identity.name, 0) == 0 || (identity.title && fnmatch(text, identity.title, 0) == 0);
}

static bool has_name_in_other_case(struct identity identity, const char *text)
{
    return strcasecmp(identity.name, text) == 0 || (identity.title && strcasecmp(identity.title, text) == 0);
}

static bool mark_matches(const struct profile *profile, identify *identity_of, const char *text, bool *threads)
{
    static bool (*const ways[])(struct identity, const char *) = {
        has_id, has_name, has_alias, has_cut_name, has_name_of_path, fits_glob, has_name_in_other_case,
    };
    bool is_found = false;

    for (size_t way = 0; way < COUNT(ways) && !is_found; way++) {
        ARRAY_FOR_EACH (thread, &profile->threads) {
            if (ways[way](identity_of(profile, thread), text))
                threads[thread - profile->threads.items] = is_found = true;
        }
    }
    return is_found;
}

static void add_once(text_list *names, const char *name)
{
    if (name && !text_list_has(names, name))
        *ARRAY_PUSH(names) = name;
}

static void append_names(const text_list *names, struct error *err)
{
    size_t listed = 0;

    for (; listed < names->count && strlen(err->message) < MAX_LISTED_BYTES; listed++) {
        char *shown = display_text(names->items[listed]);
        error_append(err, "%s '%.100s'", listed == 0 ? "" : ",", shown);
        free(shown);
    }
    if (listed < names->count)
        error_append(err, " and %zu more", names->count - listed);
}

static bool refuse(const struct profile *profile, identify *identity_of, const char *kind, const char *text,
                   struct error *err)
{
    text_list names = { 0 };

    error_set(err, "--%s: there is no %s %.100s", kind, kind, text);
    if (profile->threads.count == 0)
        return error_append(err, ", as a sum of profiles has none; name the file of one run or dump");
    ARRAY_FOR_EACH (thread, &profile->threads) {
        add_once(&names, identity_of(profile, thread).name);
        add_once(&names, identity_of(profile, thread).title);
    }
    error_append(err, "; the names are");
    append_names(&names, err);
    ARRAY_FREE(&names);
    return error_append(err, ", and `sim report --by %s` lists the IDs", kind);
}

bool match_threads(const struct profile *profile, const char *text, bool *threads, struct error *err)
{
    return mark_matches(profile, of_thread, text, threads) || refuse(profile, of_thread, "thread", text, err);
}

bool match_processes(const struct profile *profile, const char *text, bool *threads, struct error *err)
{
    return mark_matches(profile, of_process, text, threads) || refuse(profile, of_process, "process", text, err);
}
