/* Reading sim.profile, whole and damaged, and showing the names in it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>
#include <zlib.h>

#include <cmocka.h>

#include "profile/formats/formats.h"
#include "profile/names/names.h"
#include "profile/store/format.h"

#define LENGTH(low_byte) low_byte, 0, 0, 0, 0, 0, 0, 0

/* The sections of a version 1 file, written from docs/profile.md. Every release must read them: never change them. */
/* clang-format off */
static const uint8_t version_1[] = {
    'R', 'U', 'N', ' ', LENGTH(17), '7', '5', '0', 0, 1, 'k', '=', '1', 0, 'f', 'a', 's', 't', 0, 1, 11, 0,
    'E', 'V', 'N', 'T', LENGTH(21), 2,
        'i', 'n', 's', 't', 'r', 'u', 'c', 't', 'i', 'o', 'n', 's', 0, 'c', 'y', 'c', 'l', 'e', 's', 0,
    'O', 'B', 'J', 'S', LENGTH(14), 1,
        'a', 'p', 'p', 0, 'a', 'b', 0, 'p', 'p', 'c', 0, 4, 3,
    'F', 'U', 'N', 'C', LENGTH(20), 2,
        'm', 'a', 'i', 'n', 0, 0, 0x10, 8, 0,
        '_', 'Z', '1', 'f', 'i', 0, 0, 0x18, 4, 1,
    'P', 'C', 'S', ' ', LENGTH(20), 2,
        0, 0x14, 0x48, 4, 0, 1, 3,
        1, 4,    0x4e, 4, 0, 1, 3,
        3, 6, 3, 0xac, 0x02,
    'A', 'R', 'C', 'S', LENGTH(11), 2,
        1, 1, 1, 0x14, 0x18,
        0, 0, 0, 0,    0x10,
    'T', 'R', 'E', 'E', LENGTH(12), 2,
        0, 2, 1,
        1, 1, 3,
        3, 6, 3, 0xac, 0x02,
};
/* clang-format on */

struct file {
    uint8_t bytes[512];
    size_t size;
};

static void append(struct file *file, const void *bytes, size_t size)
{
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

static void seal(struct file *file)
{
    write_uint(file->bytes + file->size - 4, 4, false, crc32(0, file->bytes, file->size - 4));
}

/* With an empty section in front, if there is a tag for it. */
static struct file make_file(unsigned version, const char *extra_tag)
{
    struct file file = { .bytes = "\x89sim\r\n\x1a\n", .size = 20 };

    if (extra_tag) {
        append(&file, extra_tag, 4);
        file.size += 8;
    }
    append(&file, version_1, sizeof version_1);
    file.size += 4;
    write_uint(file.bytes + 8, 4, false, version);
    write_uint(file.bytes + 12, 8, false, file.size);
    seal(&file);
    return file;
}

static struct profile *expect_profile(const struct file *file)
{
    struct error err;
    struct profile *profile = profile_decode(file->bytes, file->size, "p", &err);

    if (!profile)
        fail_msg("%s", err.message);
    return profile;
}

static void expect_error(const struct file *file, const char *words)
{
    struct error err;

    assert_null(profile_decode(file->bytes, file->size, "p", &err));
    if (!strstr(err.message, words))
        fail_msg("\"%s\" lacks \"%s\"", err.message, words);
}

static char *capture(void (*write)(const struct profile *, FILE *), const struct profile *profile, size_t *size)
{
    char *bytes;
    FILE *out = open_memstream(&bytes, size);

    write(profile, out);
    fclose(out);
    return bytes;
}

static char *capture_report(const struct report_format *format, const struct profile *profile)
{
    struct report report;
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);

    report_init(&report, profile);
    format->write(&report, out);
    report_free(&report);
    fclose(out);
    return bytes;
}

static void reads_and_writes_version_1(void **state)
{
    struct file file = make_file(1, NULL);
    struct profile *profile = expect_profile(&file);
    size_t size;

    (void)state;
    assert_string_equal(profile->run.core_parameters, "k=1");
    assert_int_equal(profile->run.ending, ENDING_SIGNAL);
    assert_int_equal(profile->functions.items[1].end, 0x1c);
    assert_int_equal(profile->pcs.items[1].address, 0x18);
    assert_int_equal(cost_row(&profile->pc_costs, 1)[EVENT_CYCLES], 300);
    assert_int_equal(profile->arcs.items[1].caller, PROFILE_NONE);
    assert_int_equal(profile->nodes.items[1].entries, 3);

    char *written = capture(profile_encode, profile, &size);
    assert_int_equal(size, file.size);
    assert_memory_equal(written, file.bytes, size);
    free(written);
    profile_free(profile);
}

static void reports_version_1_as_text(void **state)
{
    static const char *const lines[] = {
        "Profile of app, which was killed by signal 11\n",
        "306 cycles, 6 instructions (core 750, model version 1, fast timing)\n",
        " 98.04%          300   98.04%        300             3      3  f(int)\n",
        "100.00%               306      0  main\n                      300      3      calls f(int)\n",
        "                      300      3      called by main\n",
    };
    struct file file = make_file(1, NULL);
    struct profile *profile = expect_profile(&file);
    char *text = capture_report(&report_formats[0], profile);

    (void)state;
    for (size_t i = 0; i < COUNT(lines); i++) {
        if (!strstr(text, lines[i]))
            fail_msg("no line\n%sin\n%s", lines[i], text);
    }
    free(text);
    profile_free(profile);
}

static void skips_only_what_a_later_release_marks_as_optional(void **state)
{
    struct file optional = make_file(1, "news"), required = make_file(1, "THRD"), newer = make_file(2, NULL);

    (void)state;
    profile_free(expect_profile(&optional));
    expect_error(&required, "newer sim");
    expect_error(&newer, "newer sim");
}

static void notices_every_truncation_and_every_changed_byte(void **state)
{
    const struct file whole = make_file(1, NULL);

    (void)state;
    for (size_t i = 0; i < whole.size; i++) {
        struct file cut = whole, changed = whole;
        cut.size = i;
        expect_error(&cut, i == 0 ? "empty" : "truncated");

        changed.bytes[i] ^= 0x04;
        expect_error(&changed, i < 4 ? "not a profile" : "copy it again");
    }
}

/* The sanitized build is the judge of what the reports do with these. */
static void wrong_content_under_a_right_checksum_is_refused_or_harmless(void **state)
{
    static const uint8_t values[] = { 0, 1, 2, 3, 0x7f, 0xff };
    unsigned refused = 0, accepted = 0;

    (void)state;
    for (size_t i = 0; i < sizeof version_1 * COUNT(values); i++) {
        struct file file = make_file(1, NULL);
        struct error err;

        file.bytes[FORMAT_HEADER_SIZE + i / COUNT(values)] = values[i % COUNT(values)];
        seal(&file);
        struct profile *profile = profile_decode(file.bytes, file.size, "p", &err);
        for (const struct report_format *format = report_formats; profile && format->name; format++)
            free(capture_report(format, profile));
        refused += !profile;
        accepted += profile != NULL;
        profile_free(profile);
    }
    assert_true(refused > 0 && accepted > 0);
}

static void names_are_demangled_and_stay_text(void **state)
{
    static const struct {
        const char *symbol, *shown;
    } cases[] = {
        /* clang-format off */
        { "f",                       "f" }, /* Not the type float. */
        { "_ZN2ns3addEPKci",         "ns::add(char const*, int)" },
        { "_Z1fi.isra.0",            "f(int) [clone .isra.0]" },
        { "_Znot",                   "_Znot" },
        { "_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write" },
        { "gr\xc3\xbc\xc3\x9f",      "gr\xc3\xbc\xc3\x9f" },
        { "a\x1b[2J\n\x7f",          "a\\x1b[2J\\x0a\\x7f" },
        { "csi\xc2\x9b",             "csi\\xc2\\x9b" },
        { "override\xe2\x80\xae",    "override\\xe2\\x80\\xae" },
        { "latin\xe9!",              "latin\\xe9!" },
        { "surrogate\xed\xa0\x80",   "surrogate\\xed\\xa0\\x80" },
        { "beyond\xf4\x90\x80\x80",  "beyond\\xf4\\x90\\x80\\x80" },
        { "cut\xe2\x82",             "cut\\xe2\\x82" },
        /* clang-format on */
    };

    (void)state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *shown = display_name(cases[i].symbol);
        assert_string_equal(shown, cases[i].shown);
        free(shown);
    }
    assert_int_equal(display_prefix_length("a\xc3\xbc", 2), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_and_writes_version_1),
        cmocka_unit_test(reports_version_1_as_text),
        cmocka_unit_test(skips_only_what_a_later_release_marks_as_optional),
        cmocka_unit_test(notices_every_truncation_and_every_changed_byte),
        cmocka_unit_test(wrong_content_under_a_right_checksum_is_refused_or_harmless),
        cmocka_unit_test(names_are_demangled_and_stay_text),
    };
    return cmocka_run_group_tests_name("profile format", tests, NULL, NULL);
}
