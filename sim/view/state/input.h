/* What the mouse and the keyboard do to a view. */
#pragma once

#include "sim/view/state/view.h"

/* The keys that type no text. */
enum key {
    KEY_UP,
    KEY_DOWN,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_HOME,
    KEY_END,
    KEY_ENTER,
    KEY_ESCAPE,
    KEY_BACKSPACE,
    KEY_TAB,
    KEY_SHIFT_TAB,
    KEY_HELP,
    KEY_FIND,
};

enum button {
    BUTTON_MAIN,
    BUTTON_OTHER,
};

/* The mouse. A press or a turn of the wheel happens where the pointer last moved to. */
void input_move(struct view *view, struct point pointer);
void input_press(struct view *view, enum button button, bool is_double);
void input_release(struct view *view);
/* `notches` is positive for a turn away from the user. */
void input_wheel(struct view *view, int notches);

/* The keyboard. */
void input_key(struct view *view, enum key key);
void input_text(struct view *view, const char *text);

/* Actions that both the mouse and the keyboard can ask for. */

static inline void input_next_event(struct view *view)
{
    view_set_event(view, (view->subject->event + 1) % view->subject->event_count);
}

static inline void input_toggle_maximised(struct view *view)
{
    view_maximise(view, view->needs.maximised == PANE_COUNT ? view->focus : PANE_COUNT);
}

/* Makes the timeline's window longer by a factor, around a time that stays where it is. */
static inline void input_scale_time(struct view *view, double factor, double fixed)
{
    struct time_window before = view->time;

    /* view_show_time may limit the length, so the start is worked out afterwards from the length that it allowed. */
    view_show_time(view, (struct time_window){ before.start, before.length * factor });
    double start = fixed - (fixed - before.start) * view->time.length / before.length;
    view_show_time(view, (struct time_window){ start, view->time.length });
}
