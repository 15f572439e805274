/* The environment that a program starts with. */
#pragma once

#include "support/containers/array.h"

/*
 * The host's or a fixed one, changed by each NAME=VALUE, and by each NAME to the host's value if it has one. The list
 * ends with a null pointer and owns none of its text. Release it with free.
 */
char **environment_create(bool inherits, const text_list *variables, const text_list *unset);
