/* The part of skimming that every architecture shares: recognising a stub by its instructions. */
#include "cpu/calls/functions/skim.h"

bool skim_is_made_of(const struct skim *code, size_t offset, const struct stub_part *parts, size_t count)
{
    for (; offset < code->left; offset += sizeof(uint32_t)) {
        uint32_t word = skim_word(code, offset);
        const struct stub_part *part = parts;

        while (part < parts + count && (word & part->mask) != part->value)
            part++;
        if (part == parts + count)
            return false;
        if (part->is_last)
            return true;
    }
    return false;
}
