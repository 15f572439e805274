/* Unpacks .gnu_debugdata with liblzma. */
#include "loader/elf/mini_debug.h"

#include <lzma.h>

#include "loader/elf/sections.h"
#include "support/bytes/writer.h"

enum {
    CHUNK_SIZE = 1 << 16,
    MAX_SIZE = 1 << 30, /* The limit on the unpacked file, and on the decoder's memory. Only damage comes near it. */
};

static bool unpack_xz(const Elf_Data *packed, byte_list *bytes)
{
    lzma_stream stream = { .next_in = packed->d_buf, .avail_in = packed->d_size };
    lzma_ret status = lzma_stream_decoder(&stream, MAX_SIZE, 0);

    while (status == LZMA_OK && bytes->count < MAX_SIZE) {
        writer_grow(bytes, CHUNK_SIZE);
        stream.next_out = bytes->items + bytes->count;
        stream.avail_out = bytes->capacity - bytes->count;
        status = lzma_code(&stream, LZMA_FINISH);
        bytes->count = stream.total_out;
    }
    lzma_end(&stream);
    return status == LZMA_STREAM_END;
}

bool image_unpack_mini_debug(struct image *image)
{
    GElf_Shdr header;
    Elf_Scn *section = section_named(image->elf, ".gnu_debugdata", &header);
    if (!section)
        return true;

    Elf_Data *packed = elf_rawdata(section, NULL);
    byte_list bytes = { 0 };
    if (packed && packed->d_buf && unpack_xz(packed, &bytes))
        image->mini_elf = elf_memory((char *)bytes.items, bytes.count);
    image->mini_bytes = bytes.items;
    return section_of_type(image->mini_elf, SHT_SYMTAB, &header) != NULL;
}
