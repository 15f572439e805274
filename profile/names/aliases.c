/* Finds a function's other names among an image's symbols, and tells shared code from second spellings. */
#include "profile/names/aliases.h"

#include <ctype.h>
#include <elf.h>
#include <fnmatch.h>

#include "profile/names/names.h"
#include "support/base/alloc.h"
#include "support/text/strings.h"

enum {
    MAX_NAMES_IN_TITLE = 3,
};

static int compare_with_symbol(const void *address, const void *symbol)
{
    return COMPARE(*(const uint64_t *)address, ((const struct image_symbol *)symbol)->address);
}

static const struct image_symbol *first_symbol_from(const struct image *image, uint64_t address)
{
    return image->symbols.items + ARRAY_LOWER_BOUND(&image->symbols, &address, compare_with_symbol);
}

/* Whether the C standard reserves the name for the implementation. */
static bool is_reserved(const char *name)
{
    return name[0] == '_' && (name[1] == '_' || isupper((unsigned char)name[1]));
}

/* Whether `name` is `other` in a usual disguise, such as _exit, fopen64, or a compiler's f.localalias. */
static bool is_variant_of(const char *name, const char *other)
{
    name += strspn(name, "_");
    other += strspn(other, "_");
    if (!starts_with(name, other))
        return false;

    const char *suffix = name + strlen(other);
    return suffix[0] == '\0' || suffix[0] == '.' || strcmp(suffix, "64") == 0 || strcmp(suffix, "_ifunc") == 0;
}

/*
 * Whether the name is one of the C library's traditional synonyms, as index is of strchr. They are listed because some
 * objects do not make them weak.
 */
static bool is_traditional(const char *name)
{
    static const char *const names[] = { "_Exit",  "bcmp",    "cfree",  "gsignal", "index",
                                         "rindex", "ssignal", "strtoq", "strtouq" };

    for (size_t i = 0; i < COUNT(names); i++) {
        if (strcmp(name, names[i]) == 0)
            return true;
    }
    return false;
}

/*
 * Whether a symbol is only another spelling of the function's name `own`, or of the alias `previous` before it, and not
 * a function that shares the code. A symbol table does not say why two names have one address, so this goes by custom.
 * C libraries and start-up code make their second names weak or reserved. In C++ all inline functions are weak, but a
 * constructor's or a destructor's variants demangle alike; they sort next to each other.
 */
static bool is_second_spelling(const struct image_symbol *symbol, const char *own, const char *previous)
{
    char *name = display_name(symbol->name), *own_name = display_name(own), *previous_name = display_name(previous);
    bool is_mangled = symbol->name[0] == '_' && strcmp(name, symbol->name) != 0;
    bool is_second = is_variant_of(symbol->name, own) || is_variant_of(symbol->name, previous) ||
                     strcmp(name, own_name) == 0 || strcmp(name, previous_name) == 0 || is_traditional(name) ||
                     is_traditional(own) || (!is_mangled && (symbol->binding == STB_WEAK || is_reserved(name)));

    free(previous_name);
    free(own_name);
    free(name);
    return is_second;
}

struct aliases aliases_find(const struct image *image, const struct image_function *function)
{
    text_list symbols = { 0 }, spellings = { 0 };
    const char *previous = function->name;

    if (image->symbols.count == 0)
        return (struct aliases){ 0 };
    for (const struct image_symbol *symbol = first_symbol_from(image, function->start);
         symbol < image->symbols.items + image->symbols.count && symbol->address == function->start; symbol++) {
        if (!symbol->is_typed || strcmp(symbol->name, function->name) == 0 || strcmp(symbol->name, previous) == 0)
            continue;
        text_list *list = is_second_spelling(symbol, function->name, previous) ? &spellings : &symbols;
        *ARRAY_PUSH(list) = previous = symbol->name;
    }

    uint32_t shared_count = symbols.count;
    ARRAY_MOVE_ALL(&symbols, &spellings);
    struct aliases aliases = aliases_copy((struct aliases){ symbols.items, symbols.count, shared_count });
    ARRAY_FREE(&symbols);
    return aliases;
}

struct aliases aliases_copy(struct aliases aliases)
{
    size_t size = aliases.count * sizeof *aliases.symbols;

    if (aliases.count == 0)
        return (struct aliases){ 0 };
    for (uint32_t i = 0; i < aliases.count; i++)
        size += strlen(aliases.symbols[i]) + 1;

    const char **symbols = alloc_zeroed(size, 1);
    char *text = (char *)(symbols + aliases.count);
    for (uint32_t i = 0; i < aliases.count; i++) {
        symbols[i] = text;
        text = stpcpy(text, aliases.symbols[i]) + 1;
    }
    return (struct aliases){ symbols, aliases.count, aliases.shared_count };
}

bool aliases_match(struct aliases aliases, const char *pattern, bool may_be_glob)
{
    bool is_found = false;

    for (uint32_t i = 0; !is_found && i < aliases.count; i++) {
        const char *symbol = aliases.symbols[i];
        char *spellings[] = { alloc_string(symbol), display_name(symbol), display_short_name(symbol) };
        for (size_t j = 0; j < COUNT(spellings); j++) {
            is_found |= strcmp(pattern, spellings[j]) == 0 ||
                        (may_be_glob && i < aliases.shared_count && fnmatch(pattern, spellings[j], 0) == 0);
            free(spellings[j]);
        }
    }
    return is_found;
}

char *aliases_title(struct aliases aliases, const char *name)
{
    char *title;
    size_t size;

    if (aliases.shared_count == 0)
        return alloc_string(name);

    FILE *out = alloc_text_stream(&title, &size);
    fputs(name, out);
    for (uint32_t i = 0; i < MIN(aliases.shared_count, MAX_NAMES_IN_TITLE); i++) {
        char *other = display_name(aliases.symbols[i]);
        fprintf(out, "%s%s", i == 0 ? " (also " : ", ", other);
        free(other);
    }
    if (aliases.shared_count > MAX_NAMES_IN_TITLE)
        fprintf(out, " and %u more", aliases.shared_count - MAX_NAMES_IN_TITLE);
    fputc(')', out);
    fclose(out);
    return title;
}

char *aliases_title_in_catalog(const struct catalog *catalog, uint32_t function)
{
    const struct object *object = catalog_object_of(catalog, function);
    const struct image_function *known = catalog_function(catalog, function);
    struct aliases aliases = object ? aliases_find(object->image, known) : (struct aliases){ 0 };
    char *name = display_name(known->name), *title = aliases_title(aliases, name);

    free(name);
    free(aliases.symbols);
    return title;
}
