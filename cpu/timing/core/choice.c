/* Loads the core that the user asked for and checks that it can run the program, or finds one that can. */
#include "cpu/timing/core/choice.h"

#include <stdio.h>
#include <strings.h>

#include "cpu/timing/core/part_keys.h"

static bool can_run(const struct core *core, const struct arch *arch)
{
    return core->family == arch->family &&
           (arch->word_size < 8 || core_has_feature(core, arch->family->feature_64_bit));
}

static bool load_if_it_runs(struct core *core, const struct builtin_file *builtin, const struct arch *arch)
{
    struct error ignored;
    return core_load(core, builtin->name, &ignored) && can_run(core, arch);
}

static bool fail_to_run(const struct core *core, const struct arch *arch, struct error *err)
{
    if (core->family != arch->family)
        error_set(err, "the core %s is of the %s family, but the program is for %s", core->name, core->family->name,
                  arch->family->name);
    else
        error_set(err, "the core %s has no 64-bit support, but the program is 64-bit", core->name);

    const char *separator = "; leave out --core, or choose from";
    for (const struct builtin_file *builtin = builtin_cores; builtin->name; builtin++) {
        struct core other;
        if (load_if_it_runs(&other, builtin, arch)) {
            error_append(err, "%s %s", separator, builtin->name);
            separator = ",";
        }
    }
    return false;
}

static bool override_all(struct core *core, const char *const *overrides, size_t count, const char *source,
                         struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        struct error cause;
        if (!core_override(core, overrides[i], &cause))
            return error_set(err, "%s %s: %s", source, overrides[i], cause.message);
    }
    return true;
}

bool core_choose(struct core *core, const struct core_request *request, const struct arch *arch, struct error *err)
{
    const char *name = request->name_or_path;
    char own_max[sizeof core->name];

    if (arch && strcasecmp(name, "max") == 0) {
        snprintf(own_max, sizeof own_max, "max-%s", arch->family->name);
        name = own_max;
    }
    if (!core_load(core, name, err))
        return false;

    if (!override_all(core, request->board_overrides, request->board_override_count, "the board's", err) ||
        !override_all(core, request->overrides, request->override_count, "--set", err))
        return false;

    const char *section;
    struct error cause;
    if (!parts_check_geometry(&core->parts, &section, &cause))
        return error_set(err, "%s %s: %s", request->override_count > 0 ? "--set" : "the board's", section,
                         cause.message);
    return !arch || can_run(core, arch) || fail_to_run(core, arch, err);
}

const char *core_with_features(const struct arch *arch, uint64_t features)
{
    const char *plainest = NULL;
    int fewest = 0;

    for (const struct builtin_file *builtin = builtin_cores; builtin->name; builtin++) {
        struct core core;
        /*
         * A microcontroller runs only firmware of its own kind, so it suits only a program that asks for its features.
         */
        if (!load_if_it_runs(&core, builtin, arch) || (core.features & features) != features ||
            (core.features & ~features & arch->family->microcontroller_features))
            continue;

        bool is_made_up = strncasecmp(builtin->name, "max-", 4) == 0;
        int count = __builtin_popcountll(core.features) + is_made_up; /* A real core wins a tie against a `max-` one. */
        if (!plainest || count < fewest) {
            plainest = builtin->name;
            fewest = count;
        }
    }
    return plainest;
}
