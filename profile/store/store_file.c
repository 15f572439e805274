/* Writes a file under a temporary name beside its place, and renames it once it is whole. */
#include "profile/store/store_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/base/alloc.h"
#include "support/base/file_status.h"
#include "support/text/strings.h"

char *store_path_in(const char *directory, const char *name)
{
    bool ends_with_slash = *directory && directory[strlen(directory) - 1] == '/';
    return alloc_printf("%s%s%s", directory, ends_with_slash ? "" : "/", name);
}

bool store_is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool store_is_same_file(const char *path, const char *other)
{
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && is_same_inode(&a, &b);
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

bool store_draft(struct draft *draft, const void *content, file_writer *write, const char *path, struct error *err)
{
    char *resolved = realpath(path, NULL); /* Replacing the file behind a symbolic link keeps the link. */

    draft->target = resolved ? resolved : alloc_string(path);
    FILE *out = create_beside(draft->target, &draft->temporary);
    return (out && write_and_close(content, write, out)) || store_cannot_write(path, err);
}

bool store_commit(const struct draft *draft, struct error *err)
{
    return rename(draft->temporary, draft->target) == 0 || store_cannot_write(draft->target, err);
}

void store_discard(struct draft *draft)
{
    unlink(draft->temporary);
    free(draft->temporary);
    free(draft->target);
}

static bool replace_file(const void *content, file_writer *write, const char *path, struct error *err)
{
    struct draft draft;
    bool replaced = store_draft(&draft, content, write, path, err) && store_commit(&draft, err);

    store_discard(&draft);
    return replaced;
}

/* /dev/stdout and /dev/fd/N stand for an open stream even when that leads to a regular file. */
bool store_is_stream(const char *path)
{
    struct stat status;

    if (strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/stderr") == 0 || starts_with(path, "/dev/fd/"))
        return true;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool store_file(const void *content, file_writer *write, const char *path, struct error *err)
{
    if (!store_is_stream(path))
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
