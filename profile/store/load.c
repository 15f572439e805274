/* Opens the file of a profile, and hands its bytes to the decoder. */
#include "profile/store/load.h"

#include <errno.h>
#include <fnmatch.h>

#include "profile/store/format.h"
#include "profile/store/source_record.h"
#include "profile/store/store_file.h"
#include "support/base/alloc.h"

bool profile_cannot_read(const char *path, struct error *err)
{
    if (errno == ENOENT)
        error_set(err, "%s does not exist; check the path, or make it with `sim run PROGRAM --profile`", path);
    else
        error_set(err, "cannot read %s (%s); %s", path, strerror(errno),
                  error_next_step(errno, "check the path and its permissions"));
    return false;
}

/* Reads to the end, since a pipe has no size, but gives up at once on what does not start as a profile does. */
static struct profile *read_profile(FILE *in, const char *path, struct error *err)
{
    uint8_t *bytes = NULL;
    size_t size = 0, capacity = BUFSIZ;

    do {
        capacity *= 2;
        bytes = alloc_resize(bytes, capacity, 1);
        size += fread(bytes + size, 1, capacity - size, in);
    } while (size == capacity && memcmp(bytes, FORMAT_MAGIC, FORMAT_MAGIC_SIZE) == 0);

    bool is_read = !ferror(in) || profile_cannot_read(path, err);
    struct profile *profile = is_read ? profile_decode(bytes, size, path, err) : NULL;
    free(bytes);
    return profile;
}

struct profile *profile_load(const char *path, struct error *err)
{
    char *file = store_is_directory(path) ? store_path_in(path, PROFILE_FILE) : alloc_string(path);
    FILE *in = fopen(file, "re");
    struct profile *profile = in ? read_profile(in, file, err) : NULL;

    if (profile)
        source_record_load(profile, file);
    if (in)
        fclose(in);
    else
        profile_cannot_read(file, err);
    free(file);
    return profile;
}

bool profile_is_usual_name(const char *name)
{
    return fnmatch(PROFILE_FILE "?(.+([0-9]))", name, FNM_EXTMATCH) == 0;
}
