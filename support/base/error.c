/* Formats the messages of errors. */
#include "support/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool error_set(struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    err->kind = ERROR_GENERAL;
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    return false;
}

bool error_set_kind(struct error *err, enum error_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    err->kind = kind;
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    return false;
}

bool error_append(struct error *err, const char *format, ...)
{
    size_t used = strlen(err->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message + used, sizeof err->message - used, format, arguments);
    va_end(arguments);
    return false;
}

const char *error_next_step(int cause, const char *usual)
{
    switch (cause) {
    case EMFILE:
        return "raise the limit with ulimit -n";
    case EFBIG:
        return "raise the limit with ulimit -f";
    case ENOMEM:
        return "raise the limit with ulimit -v";
    default:
        return usual;
    }
}
