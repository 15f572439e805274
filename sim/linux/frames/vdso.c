/* Writes the ELF headers, symbols and unwind table of the vDSO, field by field. */
#include "sim/linux/frames/vdso.h"

#include <assert.h>
#include <dirent.h>
#include <dwarf.h>
#include <elf.h>
#include <libelf.h>

#include "sim/linux/frames/ppc_context.h"

/* Where each part lies in the page. Addresses are the same as offsets. */
enum {
    PROGRAM_HEADERS = 0x40,
    DYNAMIC = 0x100,
    HASH = 0x1a0,
    VERSION = 0x1c0,
    SYMBOL_VERSIONS = 0x1e0,
    SYMBOLS = 0x1f0,
    STRINGS = 0x240,
    UNWIND_HEADER = 0x2c0,
    UNWIND_TABLE = 0x2c8,

    PROGRAM_HEADER_COUNT = 3,
    VERSION_INDEX = 2, /* Of the symbol version. 0 and 1 are reserved. */
};

/* DWARF's numbers for PowerPC's registers. A general register has its own number. */
enum {
    GENERAL_REGISTER_COUNT = 32,
    COLUMN_STACK_POINTER = 1,
    COLUMN_LR = 65,
    COLUMN_CTR = 66,
    COLUMN_RETURN_ADDRESS = 67,
};

struct writer {
    uint8_t *page;
    unsigned offset;
    unsigned word_size;
    bool big_endian;
};

static void put(struct writer *w, unsigned size, uint64_t value)
{
    assert(w->offset + size <= RESTORERS_START);
    write_uint(w->page + w->offset, size, w->big_endian, value);
    w->offset += size;
}

static void put_word(struct writer *w, uint64_t value)
{
    put(w, w->word_size, value);
}

static void put_string(struct writer *w, const char *text)
{
    for (size_t i = 0; i <= strlen(text); i++)
        put(w, 1, text[i]);
}

static struct writer at(const struct writer *w, unsigned offset)
{
    return (struct writer){ w->page, offset, w->word_size, w->big_endian };
}

static bool is_64_bit(const struct writer *w)
{
    return w->word_size == 8;
}

/* ---- The library ---- */

static void put_file_header(struct writer w)
{
    memcpy(w.page, ELFMAG, SELFMAG);
    w.page[EI_CLASS] = is_64_bit(&w) ? ELFCLASS64 : ELFCLASS32;
    w.page[EI_DATA] = w.big_endian ? ELFDATA2MSB : ELFDATA2LSB;
    w.page[EI_VERSION] = EV_CURRENT;

    w.offset = EI_NIDENT;
    put(&w, 2, ET_DYN);
    put(&w, 2, is_64_bit(&w) ? EM_PPC64 : EM_PPC);
    put(&w, 4, EV_CURRENT);
    put_word(&w, 0);               /* e_entry */
    put_word(&w, PROGRAM_HEADERS); /* e_phoff */
    put_word(&w, 0);               /* e_shoff */
    put(&w, 4, 0);                 /* e_flags */
    put(&w, 2, is_64_bit(&w) ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr));
    put(&w, 2, is_64_bit(&w) ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr));
    put(&w, 2, PROGRAM_HEADER_COUNT);
}

static void put_program_header(struct writer *w, uint32_t type, uint32_t flags, unsigned start, unsigned end)
{
    put(w, 4, type);
    if (is_64_bit(w))
        put(w, 4, flags);
    put_word(w, start); /* The offset, the address and the physical address. */
    put_word(w, start);
    put_word(w, start);
    put_word(w, end - start); /* In the file and in memory. */
    put_word(w, end - start);
    if (!is_64_bit(w))
        put(w, 4, flags);
    put_word(w, type == PT_LOAD ? MEMORY_PAGE_SIZE : w->word_size);
}

static unsigned symbol_size(const struct writer *w)
{
    return is_64_bit(w) ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
}

static void put_symbol(struct writer *w, unsigned name, unsigned address)
{
    put(w, 4, name);
    if (!is_64_bit(w)) {
        put_word(w, address);
        put_word(w, 0);
    }
    put(w, 1, ELF32_ST_INFO(STB_GLOBAL, STT_NOTYPE));
    put(w, 1, STV_DEFAULT);
    put(w, 2, 1); /* Any section will do. */
    if (is_64_bit(w)) {
        put_word(w, address);
        put_word(w, 0);
    }
}

static void put_version(struct writer w, struct writer *strings)
{
    static const char name[] = "LINUX_2.6.15";

    put(&w, 2, VER_DEF_CURRENT);
    put(&w, 2, 0); /* vd_flags */
    put(&w, 2, VERSION_INDEX);
    put(&w, 2, 1); /* vd_cnt: one name */
    put(&w, 4, elf_hash(name));
    put(&w, 4, sizeof(Elf32_Verdef));      /* vd_aux: the name follows at once */
    put(&w, 4, 0);                         /* vd_next: no further version */
    put(&w, 4, strings->offset - STRINGS); /* vda_name */
    put_string(strings, name);
}

/*
 * Symbol 0, its version and string 0 are null entries, which stay zero. The library's own name is the first real
 * string. The hash table has one bucket, whose chain runs from the last symbol to the first.
 */
static void put_symbols(const struct writer *w, const struct restorer_set *set)
{
    struct writer hash = at(w, HASH), symbols = at(w, SYMBOLS + symbol_size(w)), strings = at(w, STRINGS + 1);
    struct writer versions = at(w, SYMBOL_VERSIONS + 2);

    put_string(&strings, set->vdso_name);
    put_version(at(w, VERSION), &strings);
    put(&hash, 4, 1);              /* nbucket */
    put(&hash, 4, set->count + 1); /* nchain */
    put(&hash, 4, set->count);     /* The bucket. The chain follows. */
    put(&hash, 4, STN_UNDEF);
    for (size_t i = 0; i < set->count; i++) {
        put(&hash, 4, i);
        put(&versions, 2, VERSION_INDEX);
        put_symbol(&symbols, strings.offset - STRINGS, restorer_offset(set, i));
        put_string(&strings, set->restorers[i].name);
    }
}

static void put_dynamic_section(struct writer w)
{
    const unsigned entries[][2] = {
        { DT_SONAME, 1 }, /* An offset among the strings. */
        { DT_HASH, HASH },
        { DT_SYMTAB, SYMBOLS },
        { DT_SYMENT, symbol_size(&w) },
        { DT_STRTAB, STRINGS },
        { DT_STRSZ, UNWIND_HEADER - STRINGS },
        { DT_VERDEF, VERSION },
        { DT_VERDEFNUM, 1 },
        { DT_VERSYM, SYMBOL_VERSIONS },
    };

    for (size_t i = 0; i < COUNT(entries); i++) {
        put_word(&w, entries[i][0]);
        put_word(&w, entries[i][1]);
    }
}

/* ---- The unwind table, in the format of .eh_frame ---- */

static void put_relative(struct writer *w, unsigned target)
{
    put(w, 4, (uint64_t)target - w->offset);
}

/* Ends what began with room for its length at `start`. Its padding is DW_CFA_nop. */
static void close_record(struct writer *w, unsigned start)
{
    struct writer length = at(w, start);
    w->offset = align_up(w->offset, w->word_size);
    put(&length, 4, w->offset - start - 4);
}

/* The common information entry (CIE), which the records of all restorers share. */
static void put_common_record(struct writer *w)
{
    put(w, 4, 0);         /* The length, which close_record fills in. */
    put(w, 4, 0);         /* The ID that marks a CIE. */
    put(w, 1, 1);         /* The version. */
    put_string(w, "zRS"); /* R: the data gives an encoding for addresses. S: signal frames. */
    put(w, 1, 1);         /* The factors for code and data, which nothing here uses. */
    put(w, 1, 1);
    put(w, 1, COLUMN_RETURN_ADDRESS);
    put(w, 1, 1); /* The size of the augmentation's data. */
    put(w, 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4);
    close_record(w, UNWIND_TABLE);
}

/* LEB128 in two bytes, which serves as signed or unsigned for anything below 8,192. */
static void put_number(struct writer *w, unsigned value)
{
    put(w, 1, 0x80 | bits(value, 6, 0));
    put(w, 1, value >> 7);
}

/* An expression for the address of a word among the saved registers, or for its contents. */
static void put_expression(struct writer *w, const struct restorer *restorer, unsigned slot, bool loads)
{
    struct writer length = at(w, w->offset++);

    put(w, 1, DW_OP_breg0 + COLUMN_STACK_POINTER);
    put_number(w, restorer->registers_pointer);
    put(w, 1, DW_OP_deref);
    put(w, 1, DW_OP_plus_uconst);
    put_number(w, slot * w->word_size);
    if (loads)
        put(w, 1, DW_OP_deref);
    put(&length, 1, w->offset - length.offset - 1);
}

static void put_rule(struct writer *w, const struct restorer *restorer, unsigned column, unsigned slot)
{
    put(w, 1, DW_CFA_expression);
    put(w, 1, column);
    put_expression(w, restorer, slot, false);
}

/*
 * A restorer's frame description entry (FDE). It has rules for the general registers, LR, CTR and the return address.
 * The other registers need none: a handler starts with the interrupted code's values, and preserves those that a callee
 * must.
 */
static void put_frame_record(struct writer *w, const struct restorer *restorer, unsigned code)
{
    unsigned start = w->offset;

    put(w, 4, 0);                        /* The length, which close_record fills in. */
    put(w, 4, w->offset - UNWIND_TABLE); /* How far back the common record is. */
    put_relative(w, code);
    put(w, 4, RESTORER_SPACING); /* The size of the code. */
    put(w, 1, 0);                /* No augmentation data. */

    put(w, 1, DW_CFA_def_cfa_expression);
    put_expression(w, restorer, COLUMN_STACK_POINTER, true);
    for (unsigned number = 0; number < GENERAL_REGISTER_COUNT; number++)
        if (number != COLUMN_STACK_POINTER)
            put_rule(w, restorer, number, number);
    put_rule(w, restorer, COLUMN_LR, PT_LNK);
    put_rule(w, restorer, COLUMN_CTR, PT_CTR);
    put_rule(w, restorer, COLUMN_RETURN_ADDRESS, PT_NIP);
    close_record(w, start);
}

static void put_unwind_table(struct writer w, const struct restorer_set *set)
{
    put(&w, 1, 1); /* The version. */
    put(&w, 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4);
    put(&w, 1, DW_EH_PE_omit); /* There is no sorted index. */
    put(&w, 1, DW_EH_PE_omit);
    put_relative(&w, UNWIND_TABLE);

    put_common_record(&w);
    for (size_t i = 0; i < set->count; i++)
        put_frame_record(&w, &set->restorers[i], RESTORERS_START + i * RESTORER_SPACING);
}

void vdso_describe(uint8_t *page, const struct guest *guest, const struct restorer_set *set)
{
    struct writer w = { page, PROGRAM_HEADERS, guest->arch->word_size, guest->big_endian };

    put_file_header(w);
    put_program_header(&w, PT_LOAD, PF_R | PF_X, 0, MEMORY_PAGE_SIZE);
    put_program_header(&w, PT_DYNAMIC, PF_R, DYNAMIC, HASH);
    put_program_header(&w, PT_GNU_EH_FRAME, PF_R, UNWIND_HEADER, UNWIND_TABLE);
    put_dynamic_section(at(&w, DYNAMIC));
    put_symbols(&w, set);
    put_unwind_table(at(&w, UNWIND_HEADER), set);
}
