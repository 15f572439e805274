#include "tests/differential/cases/explained.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>

#include "support/base/alloc.h"
#include "tests/differential/cases/encoding.h"

enum {
    MAX_WORD = 64,
};

/* A column's items. */
struct list {
    ARRAY(char *) words;
};

struct line {
    char *text; /* Everything else points into it. */
    unsigned number;
    struct list targets, rows, conditions, effects;
    const char *reason;
    bool is_selected;
};

typedef ARRAY(const struct line *) line_list;

struct explanations {
    const char *path;
    ARRAY(struct line) lines;
    line_list *row_lines; /* For each of the target's rows, the lines that name it. */
    size_t row_count;
};

/* What a condition is tested on. */
struct subject {
    const struct fuzzer *fuzzer;
    const struct line *line;
    const struct insn *insn;
    struct case_records records;
};

enum term_status {
    TERM_KNOWN,
    TERM_UNKNOWN, /* It needs a state, and there is none. */
    TERM_ABSENT,  /* The row has no such field, or the target no such register. */
};

static const char blanks[] = " \t\r\n";

static bool parse_column(char **rest, struct list *list)
{
    char *column = strtok_r(NULL, blanks, rest);
    bool exists = column != NULL;

    for (char *word; (word = strsep(&column, ","));) {
        if (*word && strcmp(word, "-") != 0)
            *ARRAY_PUSH(&list->words) = word;
    }
    return exists;
}

static bool parse_line(struct line *line)
{
    char *rest = line->text;

    if (!parse_column(&rest, &line->targets) || !parse_column(&rest, &line->rows) ||
        !parse_column(&rest, &line->conditions) || !parse_column(&rest, &line->effects))
        return false;
    ARRAY_FOR_EACH (condition, &line->conditions.words) {
        if (!strchr(*condition, '='))
            return false;
    }
    rest[strcspn(rest, "\r\n")] = '\0';
    line->reason = rest + strspn(rest, blanks);
    return *line->reason != '\0';
}

struct explanations *explained_load(const char *path)
{
    struct explanations *explanations = NEW(struct explanations);
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t capacity = 0;

    if (!file)
        fatal("cannot read %s: %s; run the fuzzer from the repository's root", path, strerror(errno));
    explanations->path = path;
    for (unsigned number = 1; getline(&text, &capacity, file) >= 0; number++) {
        char first = text[strspn(text, blanks)];
        if (first == '#' || first == '\0')
            continue;

        struct line *line = ARRAY_PUSH(&explanations->lines);
        *line = (struct line){ .text = alloc_string(text), .number = number };
        if (!parse_line(line))
            fatal("%s:%u: expected targets, rows, conditions, what may differ, and a reason", path, number);
    }
    free(text);
    fclose(file);
    return explanations;
}

static void forget_rows(struct explanations *explanations)
{
    for (size_t i = 0; i < explanations->row_count; i++)
        ARRAY_FREE(&explanations->row_lines[i]);
    free(explanations->row_lines);
}

void explained_free(struct explanations *explanations)
{
    forget_rows(explanations);
    ARRAY_FOR_EACH (line, &explanations->lines) {
        ARRAY_FREE(&line->targets.words);
        ARRAY_FREE(&line->rows.words);
        ARRAY_FREE(&line->conditions.words);
        ARRAY_FREE(&line->effects.words);
        free(line->text);
    }
    ARRAY_FREE(&explanations->lines);
    free(explanations);
}

static bool list_matches(const struct list *globs, const char *name)
{
    ARRAY_FOR_EACH (glob, &globs->words) {
        if (fnmatch(*glob, name, FNM_CASEFOLD) == 0)
            return true;
    }
    return false;
}

static bool list_has(const struct list *list, const char *wanted)
{
    ARRAY_FOR_EACH (word, &list->words) {
        if (strcmp(*word, wanted) == 0)
            return true;
    }
    return false;
}

void explained_select(struct explanations *explanations, const struct fuzzer *fuzzer)
{
    forget_rows(explanations);
    explanations->row_count = fuzzer->rows.count;
    explanations->row_lines = alloc_zeroed(fuzzer->rows.count, sizeof *explanations->row_lines);

    ARRAY_FOR_EACH (line, &explanations->lines) {
        line->is_selected = list_matches(&line->targets, fuzzer->target->name);
        for (size_t i = 0; line->is_selected && i < fuzzer->rows.count; i++) {
            if (list_matches(&line->rows, row_name(&fuzzer->rows.items[i])))
                *ARRAY_PUSH(&explanations->row_lines[i]) = line;
        }
    }
}

static const line_list *lines_of(const struct fuzzer *fuzzer, const struct row *row)
{
    static const line_list none;
    return row ? &fuzzer->explanations->row_lines[row - fuzzer->rows.items] : &none;
}

/* Splits NAME&MASK, which is `length` characters long, and replaces a field in brackets: r[RB] becomes r7. */
static bool parse_name(const struct insn *insn, const char *text, size_t length, char name[MAX_WORD], uint128 *mask)
{
    char field[MAX_WORD];
    uint64_t number;

    snprintf(name, MAX_WORD, "%.*s", (int)length, text);
    char *suffix = strchr(name, '&');
    *mask = ~(uint128)0;
    if (suffix) {
        *suffix++ = '\0';
        char *low_half = strchr(suffix, ':');
        *mask = strtoull(suffix, NULL, 0);
        if (low_half)
            *mask = *mask << 64 | strtoull(low_half + 1, NULL, 0);
    }

    char *bracket = strchr(name, '[');
    if (!bracket)
        return true;
    if (sscanf(bracket, "[%63[^]]", field) != 1 || !encoding_field(insn, field, &number))
        return false;
    snprintf(bracket, MAX_WORD - (bracket - name), "%lu", number);
    return true;
}

/* In a sequence, a signal that another instruction raised says nothing about this one. */
static uint64_t signal_of(const struct subject *subject, const struct record *record)
{
    const struct target *target = subject->fuzzer->target;
    bool is_in_sequence = !subject->records.input;

    if (!record)
        return 0;
    uint64_t signal = record_get(target, record, RECORD_SIGNAL);
    bool is_here = location_address(record_get(target, record, RECORD_PC)) == insn_address(subject->insn);
    return is_here || !is_in_sequence || signal >= SIGNAL_STRAYED ? signal : 0;
}

static enum term_status read_state(const struct subject *subject, const char *name, uint128 *value)
{
    const struct fuzzer *fuzzer = subject->fuzzer;
    const struct record *record = subject->records.input;

    if (strncmp(name, "qemu.", strlen("qemu.")) == 0) {
        name += strlen("qemu.");
        record = subject->records.from_qemu;
    } else if (strncmp(name, "sim.", strlen("sim.")) == 0) {
        name += strlen("sim.");
        record = subject->records.from_sim;
    }
    if (strcmp(name, "signal") == 0) {
        *value = signal_of(subject, record);
        return TERM_KNOWN;
    }
    record = subject->records.input ? record : NULL;
    for (const struct place *place = fuzzer->places; place < fuzzer->places + fuzzer->place_count; place++) {
        if (strcmp(place->name, name) == 0) {
            *value = record ? place_get(fuzzer->target, place, record) : 0;
            return record ? TERM_KNOWN : TERM_UNKNOWN;
        }
    }
    return TERM_ABSENT;
}

static enum term_status read_term(const struct subject *subject, const char *text, size_t length, uint128 *value)
{
    const struct insn *insn = subject->insn;
    enum term_status status = TERM_KNOWN;
    char name[MAX_WORD];
    uint128 mask;
    uint64_t field;

    if (!parse_name(insn, text, length, name, &mask))
        return TERM_ABSENT;
    if (isdigit((unsigned char)name[0])) {
        char *end;
        *value = strtoull(name, &end, 0);
        if (*end == ':')
            *value = *value << 64 | strtoull(end + 1, NULL, 0);
    } else if (strcmp(name, "word") == 0) {
        *value = insn->word;
    } else if (strcmp(name, "it") == 0) {
        *value = location_is_in_it_block(insn->location);
    } else if (encoding_field(insn, name, &field)) {
        *value = field;
    } else {
        status = read_state(subject, name, value);
    }
    *value &= mask;
    return status;
}

static bool holds(const struct subject *subject, const char *condition)
{
    const char *right_text = strchr(condition, '=') + 1;
    size_t left_length = strcspn(condition, "!=");
    uint128 left = 0;
    uint128 right = 0;
    enum term_status left_status = read_term(subject, condition, left_length, &left);
    enum term_status right_status = read_term(subject, right_text, strlen(right_text), &right);

    if (left_status == TERM_ABSENT || right_status == TERM_ABSENT)
        return false;
    return left_status == TERM_UNKNOWN || right_status == TERM_UNKNOWN ||
           (left == right) == (condition[left_length] == '=');
}

static bool conditions_hold(const struct subject *subject)
{
    ARRAY_FOR_EACH (condition, &subject->line->conditions.words) {
        if (!holds(subject, *condition))
            return false;
    }
    return true;
}

const char *explained_no_reference(const struct fuzzer *fuzzer, const struct row *row)
{
    ARRAY_FOR_EACH (line, lines_of(fuzzer, row)) {
        if ((*line)->conditions.words.count == 0 && list_has(&(*line)->effects, "all"))
            return (*line)->reason;
    }
    return NULL;
}

const char *explained_skip(const struct fuzzer *fuzzer, const struct insn *insn)
{
    ARRAY_FOR_EACH (line, lines_of(fuzzer, insn->row)) {
        if (list_has(&(*line)->effects, "skip") && conditions_hold(&(struct subject){ fuzzer, *line, .insn = insn }))
            return (*line)->reason;
    }
    return NULL;
}

static bool names_flags(const struct fuzzer *fuzzer, const char *effect)
{
    size_t length = strcspn(effect, "&");
    for (const struct group *group = fuzzer->target->groups; group->name; group++) {
        if (group->kind == GROUP_FLAGS && strlen(group->name) == length && strncmp(group->name, effect, length) == 0)
            return true;
    }
    return false;
}

bool explained_taints(const struct fuzzer *fuzzer, const struct insn *insn)
{
    ARRAY_FOR_EACH (line, lines_of(fuzzer, insn->row)) {
        if (!conditions_hold(&(struct subject){ fuzzer, *line, .insn = insn }))
            continue;
        ARRAY_FOR_EACH (effect, &(*line)->effects.words) {
            if (strcmp(*effect, "refused") != 0 && !names_flags(fuzzer, *effect))
                return true;
        }
    }
    return false;
}

bool explained_refusal(const struct fuzzer *fuzzer, const struct insn *insn, const char *mnemonic)
{
    ARRAY_FOR_EACH (line, &fuzzer->explanations->lines) {
        if (line->is_selected && list_has(&line->effects, "refused") &&
            (list_matches(&line->rows, mnemonic) || (insn->row && list_matches(&line->rows, row_name(insn->row)))) &&
            conditions_hold(&(struct subject){ fuzzer, line, .insn = insn }))
            return true;
    }
    return false;
}

static void allow(const struct fuzzer *fuzzer, const struct insn *insn, const char *effect, uint128 allowed[])
{
    char glob[MAX_WORD];
    uint128 mask;

    if (!parse_name(insn, effect, strlen(effect), glob, &mask))
        return;
    for (size_t i = 0; i < fuzzer->place_count; i++) {
        if (fnmatch(glob, fuzzer->places[i].name, 0) == 0)
            allowed[i] |= mask;
    }
}

bool explained_allow(const struct fuzzer *fuzzer, const struct insn *insn, struct case_records records,
                     uint128 allowed[MAX_PLACES])
{
    ARRAY_FOR_EACH (line, lines_of(fuzzer, insn->row)) {
        if (!conditions_hold(&(struct subject){ fuzzer, *line, insn, records }))
            continue;
        if (list_has(&(*line)->effects, "all"))
            return true;
        ARRAY_FOR_EACH (effect, &(*line)->effects.words)
            allow(fuzzer, insn, *effect, allowed);
    }
    return false;
}
