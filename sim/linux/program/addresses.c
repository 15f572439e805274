/*
 * Linux is built with one of several sizes of address space, and puts the stack at the top. A small one runs fastest
 * here (cpu/guest/memory/reservation.h), so by default the stack is at 2^39, and the rest of the largest size is there
 * for a program that asks for it. A sanitizer lays out its shadow by where the stack is, so it gets the largest.
 */
#include "sim/linux/program/addresses.h"

#include <limits.h>

#include "sim/linux/program/sanitizers.h"
#include "sim/os/abi/tables.h"
#include "support/text/strings.h"

#define TOP(bits) ((uint64_t)1 << (bits))

enum {
    USUAL = 0, /* In place of a number of bits: the user has chosen none. */
};

/*
 * Each ABI's sizes, from the least to the largest. AArch64 has a position-independent program at two thirds of the
 * space (ELF_ET_DYN_BASE), and ThreadSanitizer insists on that.
 */
static const struct layout_row {
    enum abi_id abi;
    unsigned bits;
    struct address_plan plan;
} layouts[] = {
    /* clang-format off */
    /*             bits     size     stack_top   user_top    program_base */
    { ABI_ARM,     USUAL, { TOP(32), 0xbf000000, 0xbf000000, 0x400000 } },
    { ABI_PPC,     USUAL, { TOP(32), 0xc0000000, 0xc0000000, 0x400000 } },
    { ABI_AARCH64, USUAL, { TOP(48), TOP(39),    TOP(48),    0x5500000000 } },
    { ABI_AARCH64, 39,    { TOP(48), TOP(39),    TOP(39),    0x5500000000 } },
    { ABI_AARCH64, 42,    { TOP(48), TOP(42),    TOP(42),    0x2aa00000000 } },
    { ABI_AARCH64, 48,    { TOP(48), TOP(48),    TOP(48),    0xaaaa00000000 } },
    { ABI_PPC64,   USUAL, { TOP(47), TOP(39),    TOP(47),    TOP(32) } },
    { ABI_PPC64,   44,    { TOP(47), TOP(44),    TOP(44),    TOP(32) } },
    { ABI_PPC64,   46,    { TOP(47), TOP(46),    TOP(46),    TOP(32) } },
    { ABI_PPC64,   47,    { TOP(47), TOP(47),    TOP(47),    TOP(32) } },
    /* clang-format on */
};

static bool is_sanitized(const struct exec_request *request)
{
    for (char *const *variable = request->environment; variable && *variable; variable++)
        if (starts_with(*variable, "LD_PRELOAD=") && text_names_sanitizer(*variable))
            return true;
    return image_has_sanitizer(request->image);
}

static void explain_sizes(enum abi_id abi, const struct image *image, unsigned bits, struct error *err)
{
    const char *separator = "; choose from ";

    error_set(err, "Linux has no address space of %u bits for %s", bits, image->name);
    for (const struct layout_row *row = layouts; row < layouts + COUNT(layouts); row++) {
        if (row->abi == abi && row->bits != USUAL) {
            error_append(err, "%s%u", separator, row->bits);
            separator = ", ";
        }
    }
    error_append(err, "%s leave out --address-bits", separator[0] == ',' ? ", or" : ";");
}

const struct address_plan *addresses_plan(const struct kernel *kernel, const struct exec_request *request,
                                          struct error *err)
{
    enum abi_id abi = abi_of(request->image->machine);
    uint64_t bits = kernel->options->address_bits;
    bool wants_largest = bits == USUAL && is_sanitized(request);
    const struct address_plan *plan = NULL;

    for (const struct layout_row *row = layouts; row < layouts + COUNT(layouts); row++)
        if (row->abi == abi && (row->bits == bits || wants_largest))
            plan = &row->plan;
    if (!plan)
        explain_sizes(abi, request->image, MIN(bits, UINT_MAX), err);
    return plan;
}
