/* Everything that sim says for itself goes to standard error, behind a prefix that tells it from the program's. */
#pragma once

#define MESSAGE_PREFIX "sim: "

/* One line. Control characters in it are shown as text. */
void message(const char *format, ...) __attribute__((format(printf, 1, 2)));
