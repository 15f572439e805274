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

/* Each is for an executable target that has no function. The first two give whether it now has one. */
bool division_join_named(struct generated_code *code, struct code_arrival arrival);
bool division_join_neighbour(struct generated_code *code, struct code_arrival arrival);
void division_begin_function(struct generated_code *code, struct code_arrival arrival);

/* For a target that has a function already. */
void division_revise(struct generated_code *code, struct code_arrival arrival);
