/* Walks the tables of cpu/lift/registers.h. */
#include "sim/platform/registers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cpu/bare/processor.h"

const struct register_file *register_file_of(const struct guest *guest)
{
    return guest->model && guest->model->registers ? guest->model->registers : guest->arch->registers;
}

/* The register's index in the bank, or one past the bank's last if the name is not of this bank. */
static unsigned long index_in_bank(const struct register_bank *bank, const char *name)
{
    size_t prefix = strcspn(bank->name, "#");
    char *suffix;

    if (bank->name[prefix] != '#')
        return strcasecmp(name, bank->name) == 0 ? 0 : bank->count;
    if (strncasecmp(name, bank->name, prefix) != 0 || !isdigit((unsigned char)name[prefix]))
        return bank->count;

    unsigned long index = strtoul(name + prefix, &suffix, 10);
    return strcasecmp(suffix, bank->name + prefix + 1) == 0 ? index : bank->count;
}

bool register_named(const struct guest *guest, const char *name, struct register_ref *ref)
{
    for (const struct register_bank *bank = register_file_of(guest)->banks; bank->name; bank++) {
        unsigned long index = index_in_bank(bank, name);
        if (index < bank->count) {
            *ref = (struct register_ref){ bank, index };
            return true;
        }
    }
    return false;
}

bool register_numbered(const struct guest *guest, uint64_t number, struct register_ref *ref)
{
    const struct register_bank *bank = register_file_of(guest)->banks;

    for (; bank->name && number >= bank->count; bank++)
        number -= bank->count;
    *ref = (struct register_ref){ bank, number };
    return bank->name != NULL;
}

static size_t offset_of(struct register_ref ref)
{
    return ref.bank->slot + (size_t)ref.index * ref.bank->stride;
}

struct ir_value register_read(const struct cpu *cpu, struct register_ref ref)
{
    struct ir_value value = { 0 };

    if (ref.bank->get)
        value.low = ref.bank->get(cpu);
    else
        memcpy(&value, (const uint8_t *)cpu + offset_of(ref), ref.bank->bits / 8);
    return value;
}

void register_write(struct cpu *cpu, struct register_ref ref, struct ir_value value)
{
    if (ref.bank->set)
        ref.bank->set(cpu, value.low & low_mask(ref.bank->bits));
    else if (!ref.bank->get)
        memcpy((uint8_t *)cpu + offset_of(ref), &value, ref.bank->bits / 8);
}
