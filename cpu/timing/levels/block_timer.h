/*
 * Gives blocks their cycles as they are lifted. It observes the translator, gathers what each instruction needs, and
 * hands the finished block to each level of timing that the run uses: always to fast timing, which fills in the block's
 * fixed costs, and under detailed timing to the planner too.
 */
#pragma once

#include "cpu/lift/translator.h"
#include "cpu/timing/pipeline/plan.h"

struct block_timer;

/* The timer must outlive the translator's use. */
struct block_timer *block_timer_create(const struct guest *guest, struct translator *translator);
void block_timer_destroy(struct block_timer *timer);

/* Hands over the plan of the block that was just lifted, or null unless timing is detailed. */
struct timed_block *block_timer_take_plan(struct block_timer *timer);
