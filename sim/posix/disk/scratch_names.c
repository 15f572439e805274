/* Guesses from a name's text whether a program has made it up. */
#include "sim/posix/disk/scratch_names.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/mman.h>

#include "sim/layer/names.h"
#include "sim/os/base/ids.h"
#include "sim/platform/locate.h"
#include "sim/posix/base/state.h"

#define DIGITS "0123456789"

enum {
    RANDOM_LETTERS = 6, /* As in mkstemp's XXXXXX. */
    RANDOM_DIGITS = 5,  /* As in a shell's $RANDOM. */
    MAX_SEARCHED_SIZE = 256 << 20,
};

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]))
        length++;
    return length;
}

bool scratch_name_has_id(const struct kernel *kernel, const char *name)
{
    for (const char *number = name; (number = strpbrk(number, DIGITS)); number += strspn(number, DIGITS)) {
        long id = strtol(number, NULL, 10);
        /* A program that never asked for its ID means something else by 1000. */
        bool is_known = id != kernel->first_id || posix_kernel(kernel)->has_told_id;
        if (id <= INT32_MAX && kernel_id_entry(kernel, (pid_t)id) && is_known)
            return true;
    }

    /* Some programs write their ID in hexadecimal. */
    char hexadecimal[sizeof "ffffffff"];
    snprintf(hexadecimal, sizeof hexadecimal, "%x", (unsigned)kernel->first_id);
    for (const char *word = name; posix_kernel(kernel)->has_told_id && *word; word += MAX(word_length(word), 1))
        if (word_length(word) == strlen(hexadecimal) && strncasecmp(word, hexadecimal, strlen(hexadecimal)) == 0)
            return true;
    return false;
}

/* A lock file or a PID file is there for other runs to find. The "lock" in "block" does not count. */
static bool is_meant_for_sharing(const char *name)
{
    return fnmatch("*@(lock|.lck|.pid)*", name, FNM_EXTMATCH | FNM_CASEFOLD) == 0 && !strcasestr(name, "block");
}

/* Whether the word has a long run of digits, or switches at least twice between digits and letters or to a capital. */
static bool is_jumble(const char *word, size_t length)
{
    unsigned switches = 0, digits_in_a_row = isdigit((unsigned char)word[0]) ? 1 : 0;

    for (size_t i = 1; i < length && digits_in_a_row < RANDOM_DIGITS; i++) {
        unsigned char before = word[i - 1], here = word[i];
        switches += !isdigit(before) != !isdigit(here) || (islower(before) && isupper(here));
        digits_in_a_row = isdigit(here) ? digits_in_a_row + 1 : 0;
    }
    return digits_in_a_row >= RANDOM_DIGITS || (length >= RANDOM_LETTERS && switches >= 2);
}

bool scratch_name_looks_random(const char *name)
{
    for (const char *word = name; *word; word += MAX(word_length(word), 1))
        if (is_jumble(word, word_length(word)))
            return !is_meant_for_sharing(name);
    return false;
}

bool scratch_name_may_be_random(const char *name)
{
    return strlen(name) >= RANDOM_LETTERS && !is_meant_for_sharing(name);
}

bool scratch_name_is_temporary(const char *host_path)
{
    char parent[PATH_MAX];
    struct stat status;

    if (is_meant_for_sharing(basename(host_path)) || stat(name_of_parent(parent, host_path), &status) != 0)
        return false;
    return (status.st_mode & S_ISVTX) ||
           fnmatch("@(*[!a-z]|)@(tmp|temp)@([!a-z]*|)", basename(host_path), FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static bool file_mentions(const char *path, const char *name)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_SEARCHED_SIZE)
        return false;

    int host_fd = open(path, O_RDONLY | O_CLOEXEC);
    if (host_fd < 0)
        return false;
    void *bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, host_fd, 0);
    close(host_fd);
    if (bytes == MAP_FAILED)
        return false;

    bool is_found = memmem(bytes, status.st_size, name, strlen(name)) != NULL;
    munmap(bytes, status.st_size);
    return is_found;
}

bool scratch_name_is_spelt_out(const struct program_options *options, const char *name)
{
    for (char *const *variable = options->environment; variable && *variable; variable++)
        if (strstr(*variable, name))
            return true;
    for (char *const *argument = options->arguments; argument && *argument; argument++)
        if (strstr(*argument, name) || file_mentions(*argument, name))
            return true;
    return file_mentions(options->location->host, name);
}
