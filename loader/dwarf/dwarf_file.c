/* Opens DWARF for libdw, directly where it can, and otherwise through an ELF file that is built in memory. */
#include "loader/dwarf/dwarf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <unistd.h>
#include <zstd.h>

#include "loader/elf/sections.h"
#include "support/text/strings.h"

enum {
    COMPRESSED_BY_ZSTD = 2,                  /* ELFCOMPRESS_ZSTD, which older C libraries do not name. */
    NAME_ROOM = 32,                          /* The bytes that each section's name has in the string table. */
    NAMES_SECTION = DEBUG_SECTION_COUNT + 1, /* The string table's index. It follows the null section and ours. */
};

/* Each section's name in an ordinary file and in a split one, without the leading dot. Null where it is not read. */
static const struct {
    const char *name, *split_name;
} section_names[DEBUG_SECTION_COUNT] = {
    /* clang-format off */
    [DEBUG_INFO]        = { "debug_info",        "debug_info.dwo" },
    [DEBUG_ABBREV]      = { "debug_abbrev",      "debug_abbrev.dwo" },
    [DEBUG_STR]         = { "debug_str",         "debug_str.dwo" },
    [DEBUG_STR_OFFSETS] = { "debug_str_offsets", "debug_str_offsets.dwo" },
    [DEBUG_RNGLISTS]    = { "debug_rnglists",    "debug_rnglists.dwo" },
    [DEBUG_RANGES]      = { "debug_ranges",      NULL },
    [DEBUG_ADDR]        = { "debug_addr",        NULL },
    [DEBUG_LINE]        = { "debug_line",        NULL },
    [DEBUG_LINE_STR]    = { "debug_line_str",    NULL },
    [DEBUG_CU_INDEX]    = { NULL,                "debug_cu_index" },
    [DEBUG_ALT_LINK]    = { "gnu_debugaltlink",  NULL },
    /* clang-format on */
};

/* How the file in memory starts. The unpacked sections follow. */
struct headers {
    Elf64_Ehdr file;
    Elf64_Shdr sections[NAMES_SECTION + 1];
    char names[NAMES_SECTION][NAME_ROOM];
};

bool fail_in_libdw(struct error *err)
{
    return error_set(err, "%s", dwarf_errmsg(-1));
}

static const char *name_of(const struct dwarf_file *file, enum dwarf_section kind)
{
    return file->is_split ? section_names[kind].split_name : section_names[kind].name;
}

/*
 * The next section of a kind after `section`, or the first. GNU's older form of compression puts a z before the name.
 */
static Elf_Scn *next_section(const struct dwarf_file *file, Elf *elf, enum dwarf_section kind, Elf_Scn *section)
{
    const char *wanted = name_of(file, kind);

    while (wanted && (section = elf_nextscn(elf, section))) {
        const char *name = section_name(elf, section);
        if (name[0] == '.' && strcmp(name + 1 + (name[1] == 'z'), wanted) == 0)
            return section;
    }
    return NULL;
}

static struct reader content_of(Elf_Scn *section)
{
    Elf_Data *data = elf_getdata(section, NULL);
    return data && data->d_buf ? (struct reader){ .next = data->d_buf, .left = data->d_size } : (struct reader){ 0 };
}

static bool is_zstd(Elf_Scn *section)
{
    GElf_Chdr header;
    return gelf_getchdr(section, &header) && header.ch_type == COMPRESSED_BY_ZSTD;
}

/* Decompresses as a stream, so that no size that the file claims is trusted. */
static bool append_zstd(byte_list *bytes, struct reader packed)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    ZSTD_inBuffer in = { packed.next, packed.left, 0 };
    size_t status;
    bool is_full;

    do {
        writer_grow(bytes, ZSTD_DStreamOutSize());
        ZSTD_outBuffer out = { bytes->items, bytes->capacity, bytes->count };
        status = ZSTD_decompressStream(context, &out, &in);
        bytes->count = out.pos;
        is_full = out.pos == out.size;
    } while (!ZSTD_isError(status) && (in.pos < in.size || (is_full && status != 0)));
    ZSTD_freeDCtx(context);
    return status == 0; /* ZSTD_decompressStream gives 0 only at the end of a whole frame. */
}

static bool append_section(byte_list *bytes, Elf *elf, Elf_Scn *section)
{
    GElf_Chdr header;

    if (is_zstd(section))
        return append_zstd(bytes, reader_from(content_of(section), gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT)));
    if (gelf_getchdr(section, &header) && elf_compress(section, 0, 0) < 0)
        return false;
    if (starts_with(section_name(elf, section), ".z"))
        elf_compress_gnu(section, 0, 0); /* This fails harmlessly if the section has been decompressed before. */

    struct reader content = content_of(section);
    if (content.left > 0)
        writer_bytes(bytes, content.next, content.left);
    return true;
}

/* Sections of one name are joined, as a linker would: GCC gives each type unit its own. */
static bool unpack(struct dwarf_file *file, Elf *elf, struct error *err)
{
    size_t starts[DEBUG_SECTION_COUNT + 1];

    writer_bytes(&file->unpacked, &(struct headers){ 0 }, sizeof(struct headers));
    for (enum dwarf_section kind = 0; kind < DEBUG_SECTION_COUNT; kind++) {
        starts[kind] = file->unpacked.count;
        for (Elf_Scn *section = NULL; (section = next_section(file, elf, kind, section));) {
            if (!append_section(&file->unpacked, elf, section))
                return error_set(err, "its section .%s cannot be decompressed", name_of(file, kind));
        }
    }
    starts[DEBUG_SECTION_COUNT] = file->unpacked.count;
    for (enum dwarf_section kind = 0; kind < DEBUG_SECTION_COUNT; kind++)
        file->sections[kind] =
            (struct reader){ .next = file->unpacked.items + starts[kind], .left = starts[kind + 1] - starts[kind] };
    return true;
}

static void put_in_file_order(void *records, size_t size, Elf_Type type, unsigned encoding)
{
    Elf_Data data = { .d_buf = records, .d_type = type, .d_size = size, .d_version = EV_CURRENT };
    elf64_xlatetof(&data, &data, encoding);
}

/*
 * Writes the headers at the start of `unpacked`, so that each section covers only its one of `parts`. An empty part
 * gets no section.
 */
static void write_headers(struct dwarf_file *file, const struct reader parts[DEBUG_SECTION_COUNT])
{
    unsigned encoding = file->big_endian ? ELFDATA2MSB : ELFDATA2LSB;
    struct headers headers = { 0 };

    headers.file = (Elf64_Ehdr){
        .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, encoding, EV_CURRENT },
        .e_version = EV_CURRENT,
        .e_shoff = offsetof(struct headers, sections),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = COUNT(headers.sections),
        .e_shstrndx = NAMES_SECTION,
    };
    headers.sections[NAMES_SECTION] = (Elf64_Shdr){
        .sh_type = SHT_STRTAB,
        .sh_offset = offsetof(struct headers, names),
        .sh_size = sizeof headers.names,
    };
    for (enum dwarf_section kind = 0; kind < DEBUG_SECTION_COUNT; kind++) {
        unsigned number = kind + 1;
        if (parts[kind].left == 0 || kind == DEBUG_CU_INDEX) /* A newer libdw would apply the index to the parts. */
            continue;
        snprintf(headers.names[number], NAME_ROOM, ".%s", name_of(file, kind));
        headers.sections[number] = (Elf64_Shdr){
            .sh_name = number * NAME_ROOM,
            .sh_type = SHT_PROGBITS,
            .sh_offset = parts[kind].next - file->unpacked.items,
            .sh_size = parts[kind].left,
        };
    }
    put_in_file_order(&headers.file, sizeof headers.file, ELF_T_EHDR, encoding);
    put_in_file_order(headers.sections, sizeof headers.sections, ELF_T_SHDR, encoding);
    memcpy(file->unpacked.items, &headers, sizeof headers);
}

bool dwarf_file_select(struct dwarf_file *file, const struct reader parts[DEBUG_SECTION_COUNT], struct error *err)
{
    dwarf_end(file->dwarf);
    elf_end(file->unpacked_elf);
    write_headers(file, parts);
    file->unpacked_elf = elf_memory((char *)file->unpacked.items, file->unpacked.count);
    file->dwarf = dwarf_begin_elf(file->unpacked_elf, DWARF_C_READ, NULL);
    return file->dwarf || fail_in_libdw(err);
}

static bool has_zstd(Elf *elf)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (is_zstd(section))
            return true;
    }
    return false;
}

bool dwarf_file_open(struct dwarf_file *file, Elf *elf, struct error *err)
{
    GElf_Ehdr header;

    if (!gelf_getehdr(elf, &header))
        return error_set(err, "it is no ELF file");
    file->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    /* A split file is always unpacked, since libdw is to see only the parts that dwarf_file_select chooses. */
    if (file->is_split)
        return unpack(file, elf, err);
    if (has_zstd(elf))
        return unpack(file, elf, err) && dwarf_file_select(file, file->sections, err);

    file->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL); /* This undoes zlib's compression, in `elf` itself. */
    for (enum dwarf_section kind = 0; kind < DEBUG_SECTION_COUNT; kind++)
        file->sections[kind] = content_of(next_section(file, elf, kind, NULL));
    return file->dwarf || fail_in_libdw(err);
}

bool dwarf_file_open_path(struct dwarf_file *file, const char *path, bool is_split, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_set(err, "%s", strerror(errno));

    file->is_split = is_split;
    file->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    /* ELF_C_FDREAD has libelf take in the whole file now, so that the descriptor can be closed. */
    elf_cntl(file->elf, ELF_C_FDREAD);
    close(fd);
    return dwarf_file_open(file, file->elf, err);
}

void dwarf_file_close(struct dwarf_file *file)
{
    dwarf_end(file->dwarf);
    elf_end(file->unpacked_elf);
    elf_end(file->elf);
    ARRAY_FREE(&file->unpacked);
    *file = (struct dwarf_file){ 0 };
}

/* Reads the attribute's own bytes in .debug_info, to which `valp` points, so that libdw adds no base to the value. */
uint64_t dwarf_file_offset(const struct dwarf_file *file, Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Die unit;
    uint8_t offset_size;

    if (!dwarf_attr(die, name, &attribute) || !dwarf_diecu(die, &unit, NULL, &offset_size))
        return 0;

    struct reader info = file->sections[DEBUG_INFO];
    struct reader value = reader_from(info, (uintptr_t)attribute.valp - (uintptr_t)info.next);
    return reader_uint(&value, offset_size, file->big_endian);
}
