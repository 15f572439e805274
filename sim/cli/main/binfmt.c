/* Makes a binfmt_misc rule from the start of each ABI's ELF header, in the format of binfmt.d(5). */
#include "sim/cli/main/binfmt.h"

#include <elf.h>
#include <limits.h>
#include <string.h>
#include <sys/auxv.h>

#include "sim/cli/commands/command.h"
#include "sim/cli/options/message.h"
#include "support/base/bits.h"

enum {
    TYPE_OFFSET = offsetof(Elf32_Ehdr, e_type), /* Both offsets are the same in a 64-bit header. */
    MACHINE_OFFSET = offsetof(Elf32_Ehdr, e_machine),
    MAGIC_SIZE = MACHINE_OFFSET + sizeof(Elf32_Half),
    LONGEST_PATH = 1700, /* The kernel takes a rule of up to 1920 bytes. */
};

static const struct rule {
    const char *name;
    uint8_t elf_class, byte_order;
    uint16_t machine;
} rules[] = {
    /* clang-format off */
    { "arm",        ELFCLASS32, ELFDATA2LSB, EM_ARM },
    { "armeb",      ELFCLASS32, ELFDATA2MSB, EM_ARM },
    { "aarch64",    ELFCLASS64, ELFDATA2LSB, EM_AARCH64 },
    { "aarch64_be", ELFCLASS64, ELFDATA2MSB, EM_AARCH64 },
    { "ppc",        ELFCLASS32, ELFDATA2MSB, EM_PPC },
    { "ppc64",      ELFCLASS64, ELFDATA2MSB, EM_PPC64 },
    { "ppc64le",    ELFCLASS64, ELFDATA2LSB, EM_PPC64 },
    /* clang-format on */
};

/* A rule for the host's own programs would match sim itself, and leave the host unable to start anything. */
static bool is_native(const struct rule *rule)
{
    bool is_in_host_order = (rule->byte_order == ELFDATA2MSB) == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    bool is_of_host_family = false;

#if defined(__aarch64__) || defined(__arm__)
    is_of_host_family = rule->machine == EM_ARM || rule->machine == EM_AARCH64;
#elif defined(__powerpc__)
    is_of_host_family = rule->machine == EM_PPC || rule->machine == EM_PPC64;
#endif
    return is_of_host_family && is_in_host_order;
}

static void print_bytes(const uint8_t *bytes)
{
    for (size_t i = 0; i < MAGIC_SIZE; i++)
        printf("\\x%02x", bytes[i]);
    putchar(':');
}

static void print_rule(const struct rule *rule, const char *path)
{
    uint8_t magic[MAGIC_SIZE] = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, rule->elf_class, rule->byte_order, EV_CURRENT };
    uint8_t mask[MAGIC_SIZE];
    bool big_endian = rule->byte_order == ELFDATA2MSB;

    write_uint(magic + TYPE_OFFSET, sizeof(Elf32_Half), big_endian, ET_EXEC);
    write_uint(magic + MACHINE_OFFSET, sizeof(Elf32_Half), big_endian, rule->machine);
    memset(mask, UINT8_MAX, sizeof mask);
    write_uint(mask + TYPE_OFFSET, sizeof(Elf32_Half), big_endian, (uint16_t) ~(ET_EXEC ^ ET_DYN));
    /* A file for Linux is marked as System V's or GNU's, or with a number of its own in ARM's old ABI. */
    mask[EI_OSABI] = rule->machine == EM_ARM ? 0 : (uint8_t) ~(ELFOSABI_SYSV ^ ELFOSABI_GNU);
    mask[EI_ABIVERSION] = 0;

    printf(":sim-%s:M::", rule->name);
    print_bytes(magic);
    print_bytes(mask);
    printf("%s:POF\n", path);
}

static bool check_path(const char *path, struct error *err)
{
    if (path[0] != '/')
        return error_set(err, "'%.100s' is not an absolute path; give one such as /usr/local/bin/sim-static", path);
    if (strpbrk(path, ":\n") || strlen(path) > LONGEST_PATH)
        return error_set(err, "a rule cannot hold a colon, a line break or so long a path; put sim elsewhere");
    return true;
}

int binfmt_print_rules(char *const *words)
{
    char own_path[PATH_MAX];
    const char *path = words[0] ? words[0] : realpath("/proc/self/exe", own_path);
    struct error err;

    if (!path || (words[0] && words[1])) {
        message("give the one path that sim will have: sim --binfmt /usr/local/bin/sim-static");
        return EXIT_ERROR;
    }
    if (!check_path(path, &err)) {
        message("--binfmt: %s", err.message);
        return EXIT_ERROR;
    }
    if (!words[0] && getauxval(AT_BASE) != 0)
        message("this sim needs libraries that a container or a chroot lacks; for those, use `make static`");
    for (size_t i = 0; i < COUNT(rules); i++)
        if (!is_native(&rules[i]))
            print_rule(&rules[i], path);
    return EXIT_SUCCESS;
}
