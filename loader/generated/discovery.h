/*
 * Chooses the function of generated code that control reaches for the first time.
 *
 * 1. Code with a name belongs to the function of that name.
 * 2. The target of a call starts a function.
 * 3. The code after a call belongs to the caller, and code between two parts of a function to that function.
 * 4. A jump stays in its function if it stays in its piece of code (see flushes.h). One that may be a tail call must
 *    also pass no other function, and a later call of its target still starts a function there.
 * 5. An indirect jump stays in its function if it keeps the frame, and its target was written before the function ran.
 * 6. A return, or a jump to an exception's handler, goes to the function below it in the same piece.
 * 7. Anything else starts a function.
 */
#pragma once

#include "loader/generated/code.h"

/*
 * The steps for an executable target that has no function yet, to be tried in this order: rule 1, rules 3 to 6, and
 * rules 2 and 7. A step that returns true has given the target a function.
 */
bool discovery_join_named(struct generated_code *code, struct code_arrival arrival);
bool discovery_join_neighbour(struct generated_code *code, struct code_arrival arrival);
void discovery_begin_function(struct generated_code *code, struct code_arrival arrival);

/* For a target that has a function already: a call there may show that an earlier jump was a tail call (rule 4). */
void discovery_revise(struct generated_code *code, struct code_arrival arrival);
