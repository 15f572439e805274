/* Replaces the files of an earlier run with a new one's, so that a failure or a second run never leaves a mixture. */
#include "profile/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profile/store/format.h"
#include "profile/store/gmon.h"
#include "profile/store/source_record.h"
#include "support/base/alloc.h"

enum {
    EXECUTABLE = 0, /* The launched executable's row among a profile's objects. */
};

static void write_profile(const void *profile, FILE *out)
{
    profile_encode(profile, out);
}

static void write_gmon(const void *profile, FILE *out)
{
    gmon_write(profile, EXECUTABLE, out);
}

static void write_gmon_symbols(const void *profile, FILE *out)
{
    gmon_write_symbols(profile, EXECUTABLE, out);
}

/* Rows of `outputs`. */
enum {
    PROFILE_OUTPUT,
    FIRST_COMPANION,
};

/* A run's files. The first is sim.profile. The others are its *companions*, which can be made again from it. */
static const struct {
    const char *name;
    file_writer *write;
} outputs[] = {
    { PROFILE_FILE, write_profile },
    { "gmon.out", write_gmon },
    { "gmon.syms", write_gmon_symbols },
};

static bool make_directories(const char *directory, struct error *err)
{
    char *path = alloc_string(directory);

    /* If a parent cannot be made, the last step fails and says why. */
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    free(path);

    if (store_is_directory(directory) || mkdir(directory, 0777) == 0)
        return true;
    if (errno != EEXIST)
        return error_set(err, "cannot create the directory %s (%s); " STORE_OTHER_PLACE, directory, strerror(errno));
    return store_is_directory(directory) || error_set(err, "%s is not a directory; " STORE_OTHER_PLACE, directory);
}

bool profile_prepare_directory(const char *directory, struct error *err)
{
    bool ready = make_directories(directory, err);

    for (size_t i = 0; ready && i < COUNT(outputs); i++) {
        char *path = store_path_in(directory, outputs[i].name);
        ready = store_check_writable(path, err);
        free(path);
    }
    return ready;
}

bool profile_spares(const char *directory, const char *input, struct error *err)
{
    bool is_spared = true;

    for (size_t i = 0; is_spared && i < COUNT(outputs); i++) {
        char *path = store_path_in(directory, outputs[i].name);
        if (!store_is_stream(path) && store_is_same_file(path, input))
            is_spared =
                error_set(err, "the profile would replace %s, which is an input of this run; " STORE_OTHER_PLACE, path);
        free(path);
    }
    return is_spared;
}

/* Waits until no other run is writing to the directory. Gives a descriptor to close afterwards, or -1. */
static int lock_directory(const struct profile_destination *place)
{
    int fd = open(place->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    if (fd >= 0)
        TEMP_FAILURE_RETRY(flock(fd, LOCK_EX));
    return fd;
}

static char *numbered_path(const char *directory, const char *name, unsigned number)
{
    return alloc_printf("%s/%s.%u", directory, name, number);
}

static unsigned first_free_number(const char *directory, unsigned number)
{
    for (;; number++) {
        char *path = numbered_path(directory, PROFILE_FILE, number);
        bool is_taken = access(path, F_OK) == 0;
        free(path);
        if (!is_taken)
            return number;
    }
}

/* Renames the earlier files to NAME.NUMBER. Companions without a sim.profile stay, and will be replaced. */
static bool set_earlier_aside(const char *directory, unsigned number, struct error *err)
{
    bool ok = true, has_earlier_profile = true;

    for (size_t i = 0; ok && has_earlier_profile && i < COUNT(outputs); i++) {
        char *path = store_path_in(directory, outputs[i].name),
             *aside = numbered_path(directory, outputs[i].name, number);
        bool is_moved = rename(path, aside) == 0;
        ok = is_moved || errno == ENOENT || store_cannot_write(aside, err);
        if (outputs[i].write == write_profile)
            has_earlier_profile = is_moved;
        free(aside);
        free(path);
    }
    return ok;
}

static void bring_earlier_back(const char *directory, unsigned number)
{
    for (size_t i = 0; i < COUNT(outputs); i++) {
        char *path = store_path_in(directory, outputs[i].name),
             *aside = numbered_path(directory, outputs[i].name, number);
        rename(aside, path);
        free(aside);
        free(path);
    }
}

static bool save_output(const struct profile *profile, const struct profile_destination *place, size_t i,
                        struct error *err)
{
    const char *name = outputs[i].write == write_gmon && place->gmon_name ? place->gmon_name : outputs[i].name;
    char *path = name[0] == '/' ? alloc_string(name) : store_path_in(place->directory, name);
    bool saved = store_file(profile, outputs[i].write, path, err);

    free(path);
    return saved;
}

/*
 * Removes what was made from the sim.profile that is about to be replaced. A symbolic link stays, and the file behind
 * it is emptied; the link is removed only if that fails.
 */
static void remove_companions(const char *directory)
{
    for (size_t i = FIRST_COMPANION; i < COUNT(outputs); i++) {
        char *path = store_path_in(directory, outputs[i].name);
        struct stat status;
        if (!store_is_stream(path) && lstat(path, &status) == 0 && (!S_ISLNK(status.st_mode) || truncate(path, 0) != 0))
            unlink(path);
        free(path);
    }
}

/* Whether a file is a dump that `sim run` wrote. The profiles of `sim exec` have "exec" among their options. */
static bool is_dump_of_a_run(const char *path)
{
    struct error ignored;
    struct profile *profile = profile_load(path, &ignored);
    bool is_dump = profile && profile->run.ending == ENDING_DUMP && !text_list_has(&profile->options, "exec");

    profile_free(profile);
    return is_dump;
}

/*
 * Removes the earlier run's dumps beyond those that this run has overwritten. Commands that are given a directory add
 * up all the profiles in it, and would otherwise mix the two runs.
 */
static void remove_earlier_dumps(const struct profile_destination *place)
{
    bool is_removed = true;

    for (unsigned number = place->dump_count + 1; is_removed; number++) {
        char *path = numbered_path(place->directory, PROFILE_FILE, number);
        is_removed = is_dump_of_a_run(path) && unlink(path) == 0;
        free(path);
    }
}

/*
 * Puts the new sim.profile in place. The earlier run's other files are removed only once the new profile is whole, and
 * before it is renamed, so that they never lie beside it.
 */
static bool replace_earlier(const struct profile *profile, const struct profile_destination *place, const char *path,
                            struct error *err)
{
    struct draft draft;
    bool saved = store_draft(&draft, profile, write_profile, path, err);

    /* If gmon.out is to have another name, one that lies here with no sim.profile is not ours to remove. */
    if (saved && (!place->gmon_name || access(path, F_OK) == 0))
        remove_companions(place->directory);
    if (saved && !place->keeps_earlier && profile->run.ending != ENDING_MERGED)
        remove_earlier_dumps(place);
    saved = saved && store_commit(&draft, err);
    store_discard(&draft);
    return saved;
}

static bool save_profile_file(const struct profile *profile, const struct profile_destination *place, struct error *err)
{
    char *path = store_path_in(place->directory, PROFILE_FILE);
    bool saved;

    if (store_is_stream(path)) {
        saved = save_output(profile, place, PROFILE_OUTPUT, err);
    } else if (place->keeps_earlier) {
        unsigned number = first_free_number(place->directory, 1);
        saved = set_earlier_aside(place->directory, number, err) && replace_earlier(profile, place, path, err);
        if (!saved)
            bring_earlier_back(place->directory, number);
    } else {
        saved = replace_earlier(profile, place, path, err);
    }
    free(path);
    return saved;
}

bool profile_save(const struct profile *profile, const struct profile_destination *place, struct error *err)
{
    bool saved = make_directories(place->directory, err); /* The guest may have removed it. */
    int lock = lock_directory(place);

    saved = saved && save_profile_file(profile, place, err);
    for (size_t i = FIRST_COMPANION; saved && i < COUNT(outputs); i++)
        saved = save_output(profile, place, i, err);
    saved = saved && source_record_save(profile, place->directory, place->keeps_earlier, err);
    if (lock >= 0)
        close(lock);
    return saved;
}

bool profile_save_part(const struct profile *profile, const struct profile_destination *place, unsigned *number,
                       struct error *err)
{
    if (!make_directories(place->directory, err))
        return false;

    int lock = lock_directory(place);
    *number = place->keeps_earlier ? first_free_number(place->directory, *number) : *number;
    char *path = numbered_path(place->directory, PROFILE_FILE, *number);
    bool saved = store_file(profile, write_profile, path, err);
    free(path);
    if (lock >= 0)
        close(lock);
    return saved;
}

static bool starts_as_profile(const char *path)
{
    char start[FORMAT_MAGIC_SIZE];
    FILE *in = store_is_stream(path) ? NULL : fopen(path, "re");
    bool is_profile = in && fread(start, sizeof start, 1, in) == 1 && memcmp(start, FORMAT_MAGIC, sizeof start) == 0;

    if (in)
        fclose(in);
    return is_profile;
}

/* Whether the path is a companion of a sim.profile other than `source`. */
static bool goes_with_another(const char *path, const struct profile *source)
{
    const char *name = basename(path);
    bool is_companion = false;

    for (size_t i = FIRST_COMPANION; i < COUNT(outputs); i++)
        is_companion |= strcmp(name, outputs[i].name) == 0;
    if (!is_companion)
        return false;

    struct error ignored;
    char *beside = alloc_printf("%.*s" PROFILE_FILE, (int)(name - path), path);
    struct profile *owner = profile_load(beside, &ignored);
    bool is_another = owner && (!source || source->fingerprint != owner->fingerprint);
    profile_free(owner);
    free(beside);
    return is_another;
}

bool profile_check_report_path(const char *path, const struct profile *gmon_source, struct error *err)
{
    if (starts_as_profile(path) || profile_is_usual_name(basename(path)))
        return error_set(err, "%s is the place of a profile, which this would replace; choose another name", path);
    if (goes_with_another(path, gmon_source))
        return error_set(err, "%s must come from the " PROFILE_FILE " beside it; choose another name", path);
    return true;
}
