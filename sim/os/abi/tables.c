/* Looks flags and numbers up in their tables. */
#include "sim/os/abi/tables.h"

enum abi_id abi_of(enum image_machine machine)
{
    static const enum abi_id abis[] = {
        [IMAGE_ARM] = ABI_ARM,
        [IMAGE_AARCH64] = ABI_AARCH64,
        [IMAGE_PPC] = ABI_PPC,
        [IMAGE_PPC64] = ABI_PPC64,
    };

    return abis[machine];
}

bool flag_is_set(enum abi_id abi, const struct guest_flag *flag, uint32_t guest)
{
    const struct guest_flag *mask = flag->field ? flag->field : flag;
    return (guest & mask->guest[abi]) == flag->guest[abi];
}

uint32_t flags_to_host(enum abi_id abi, const struct guest_flags *table, uint32_t guest)
{
    uint32_t host = 0;
    for (const struct guest_flag *flag = table->flags; flag < table->flags + table->count; flag++)
        if (flag_is_set(abi, flag, guest))
            host |= flag->host;
    return host;
}

uint32_t flags_to_guest(enum abi_id abi, const struct guest_flags *table, uint32_t host)
{
    uint32_t guest = 0;
    for (const struct guest_flag *flag = table->flags; flag < table->flags + table->count; flag++) {
        const struct guest_flag *mask = flag->field ? flag->field : flag;
        /* A flag that the host defines as 0 would match every value, so it is skipped. */
        if (mask->host != 0 && (host & mask->host) == flag->host)
            guest |= flag->guest[abi];
    }
    return guest;
}

const struct guest_number *number_find_by_host(const struct guest_numbers *table, int64_t host)
{
    for (const struct guest_number *row = table->numbers; row < table->numbers + table->count; row++)
        if (row->host == host)
            return row;
    return NULL;
}

const struct guest_number *number_find_by_guest(const struct guest_numbers *table, int64_t guest)
{
    for (const struct guest_number *row = table->numbers; row < table->numbers + table->count; row++)
        if (row->guest == guest)
            return row;
    return NULL;
}
