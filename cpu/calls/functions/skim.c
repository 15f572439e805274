/* The part of skimming that every architecture shares: recognising a stub by its instructions. */
#include "cpu/calls/functions/skim.h"

bool skim_is_made_of(const struct skim *code, struct idioms *parts)
{
    for (size_t offset = 0; offset < code->left; offset += sizeof(uint32_t)) {
        const struct stub_part *part = (const struct stub_part *)idioms_match(parts, skim_word(code, offset), NULL);
        if (!part)
            return false;
        if (part->is_last)
            return true;
    }
    return false;
}
