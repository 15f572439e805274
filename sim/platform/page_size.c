/* The sizes of pages that a run may have. */
#include "sim/platform/page_size.h"

#include "support/text/parse.h"

/* clang-format off */
static const struct {
    unsigned bytes;
    const char *itlb, *dtlb;
} sizes[] = {
    { 4 << 10,  "itlb.page=4K",  "dtlb.page=4K" },
    { 16 << 10, "itlb.page=16K", "dtlb.page=16K" },
    { 64 << 10, "itlb.page=64K", "dtlb.page=64K" },
};
/* clang-format on */

bool page_size_parse(const char *value, void *field, struct error *err)
{
    static const struct quantity size = {
        "4K, 16K or 64K",
        4 << 10,
        64 << 10,
        .units = { { "", 1 }, { "K", 1 << 10 }, { "KB", 1 << 10 }, { "KiB", 1 << 10 } },
    };
    unsigned *bytes = field;

    if (!parse_quantity(&size, value, bytes, err))
        return false;
    for (size_t i = 0; i < COUNT(sizes); i++)
        if (sizes[i].bytes == *bytes)
            return true;
    return error_set(err, "there are no pages of %.100s; give %s", value, size.wanted);
}

text_list page_size_overrides(unsigned page_size, const text_list *settings)
{
    text_list overrides = { 0 };

    for (size_t i = 0; i < COUNT(sizes); i++) {
        if (sizes[i].bytes == page_size) {
            *ARRAY_PUSH(&overrides) = sizes[i].itlb;
            *ARRAY_PUSH(&overrides) = sizes[i].dtlb;
        }
    }
    ARRAY_FOR_EACH (override, settings)
        *ARRAY_PUSH(&overrides) = *override;
    return overrides;
}
