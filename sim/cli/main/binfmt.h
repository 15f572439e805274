/* `sim --binfmt`, which prints the rules that have the host's kernel start sim for foreign programs. */
#pragma once

/* `words` is empty, or holds the path that sim will have. Returns the exit status. */
int binfmt_print_rules(char *const *words);
