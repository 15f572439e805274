/* The input is a sim.profile, whose length and checksum are put right. All that reads one must then cope with it. */
#include <zlib.h>

#include "profile/analysis/merge.h"
#include "profile/diff/compare.h"
#include "profile/formats/formats.h"
#include "profile/store/format.h"
#include "support/base/alloc.h"
#include "support/base/bits.h"
#include "tests/fuzzing/fuzzing.h"

static void mend_envelope(uint8_t *bytes, size_t size)
{
    if (size < FORMAT_HEADER_SIZE + FORMAT_CHECKSUM_SIZE)
        return;

    size_t checked = size - FORMAT_CHECKSUM_SIZE;
    write_uint(bytes + FORMAT_HEADER_SIZE - FORMAT_LENGTH_SIZE, FORMAT_LENGTH_SIZE, false, size);
    write_uint(bytes + checked, FORMAT_CHECKSUM_SIZE, false, crc32_z(0, bytes, checked));
}

static void write_reports(const struct profile *profile, enum report_unit unit)
{
    struct report report;

    report_init(&report, profile);
    report.options.unit = unit;
    report.options.sections = (struct report_sections){ true, true, true, true, true, true };
    for (const struct report_format *format = report_formats; format->name; format++) {
        if (!format->is_of_one_object || profile->objects.count > 0)
            format->write(&report, discarded_output());
    }
    report_free(&report);
    report_write_summary(profile, "", discarded_output());
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err;
    struct comparison comparison;
    uint8_t *bytes = alloc_copy(data, size);

    mend_envelope(bytes, size);

    struct profile *profile = profile_decode(bytes, size, "sim.profile", &err);
    if (profile) {
        write_reports(profile, size % BY_COUNT);
        comparison_init(&comparison, profile, profile);
        comparison_free(&comparison);
        if (profiles_can_merge(profile, profile, &err))
            profile_free(profiles_merge((struct profile *[]){ profile, profile }, 2));
        profile_free(profile);
    }
    free(bytes);
    return 0;
}
