/* Quotes text for the commands that sim prints for a user to run. */
#pragma once

/* The text as one word for a shell, quoted if need be. Release it with free. */
char *shell_word(const char *text);
