#include "profile/store_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/alloc.h"
#include "support/text.h"

bool store_is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool store_cannot_write(const char *path, struct error *err)
{
    return error_set(err, "cannot write %s (%s); %s", path, strerror(errno), error_next_step(errno, STORE_OTHER_PLACE));
}

/* Unlike mkstemp, this gives the file the permissions that the user's umask asks for. */
static FILE *create_beside(const char *path, char **temporary)
{
    for (unsigned attempt = 0;; attempt++) {
        *temporary = alloc_printf("%s.%d-%u.tmp", path, (int)getpid(), attempt);
        FILE *out = fopen(*temporary, "wxe");
        if (out || errno != EEXIST)
            return out;
        free(*temporary);
    }
}

static bool write_and_close(const void *content, file_writer *write, FILE *out)
{
    write(content, out);
    bool written = !ferror(out);
    return fclose(out) == 0 && written;
}

static bool replace_file(const void *content, file_writer *write, const char *path, struct error *err)
{
    char *resolved = realpath(path, NULL); /* A symbolic link stays one. */
    const char *target = resolved ? resolved : path;
    char *temporary;
    FILE *out = create_beside(target, &temporary);
    bool replaced = out && write_and_close(content, write, out) && rename(temporary, target) == 0;

    if (!replaced) {
        store_cannot_write(path, err);
        unlink(temporary);
    }
    free(temporary);
    free(resolved);
    return replaced;
}

/* /dev/stdout and /dev/fd/N stand for an open stream even when that leads to a regular file. */
static bool is_stream(const char *path)
{
    struct stat status;

    if (strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/stderr") == 0 || starts_with(path, "/dev/fd/"))
        return true;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool store_file(const void *content, file_writer *write, const char *path, struct error *err)
{
    if (!is_stream(path))
        return replace_file(content, write, path, err);

    FILE *out = fopen(path, "ae");
    return (out && write_and_close(content, write, out)) || store_cannot_write(path, err);
}

bool store_check_writable(const char *path, struct error *err)
{
    if (store_is_directory(path))
        return error_set(err, "cannot write %s, which is a directory; move it away, or " STORE_OTHER_PLACE, path);

    char *temporary;
    FILE *out = create_beside(path, &temporary);
    if (out) {
        fclose(out);
        unlink(temporary);
    }
    bool is_writable = out || store_cannot_write(path, err);
    free(temporary);
    return is_writable;
}
