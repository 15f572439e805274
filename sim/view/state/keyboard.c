/* What each key does, in each pane and while a search is being typed. */
#include <ctype.h>
#include <string.h>

#include "profile/names/names.h"
#include "sim/view/state/input.h"
#include "support/base/alloc.h"

#define TIME_PER_ZOOM 2.0 /* The factor by which + and - change the timeline's window. */
#define TIME_PER_STEP 0.2 /* The share of the timeline's window that an arrow moves it by. */

/* The row that a key leads to from another row. A key that does not move leaves it as it is. */
static ptrdiff_t row_after(const struct view *view, enum key key, ptrdiff_t row)
{
    ptrdiff_t page = (ptrdiff_t)layout_visible_rows(&view->layout.panes[view->focus]);
    ptrdiff_t count = (ptrdiff_t)view_row_count(view, view->focus);
    const ptrdiff_t steps[] = {
        [KEY_UP] = -1,          [KEY_DOWN] = 1,      [KEY_PAGE_UP] = -page,
        [KEY_PAGE_DOWN] = page, [KEY_HOME] = -count, [KEY_END] = count,
    };

    return MAX(MIN(row + (key < COUNT(steps) ? steps[key] : 0), count - 1), 0);
}

static void select_table_row(struct view *view, size_t row)
{
    if (row >= view->table.count)
        return;
    view_reveal(view, PANE_FUNCTIONS, row);
    view_select(view, view->table.items[row]);
}

static void press_in_neighbours(struct view *view, enum key key)
{
    const neighbour_list *neighbours = view_neighbours(view, view->focus);

    view->neighbour_cursor = row_after(view, key, (ptrdiff_t)view->neighbour_cursor);
    view_reveal(view, view->focus, view->neighbour_cursor);
    if (key == KEY_ENTER && neighbours->count > 0)
        view_select(view, neighbours->items[view->neighbour_cursor].entry);
}

/* The node that an arrow leads to in the flame graph. Boxes come depth first, so a level's come from left to right. */
static uint32_t box_after(const struct view *view, enum key key)
{
    const struct stack_node *nodes = view->subject->stacks.nodes.items;
    uint32_t cursor = view->flame_cursor;
    const struct flame_box *best = NULL;

    ARRAY_FOR_EACH (box, &view->flame.boxes) {
        bool is_level = box->level == nodes[cursor].depth;
        bool is_child = nodes[box->node].parent == cursor;
        if ((key == KEY_UP && box->node == nodes[cursor].parent) ||
            (key == KEY_DOWN && is_child && (!best || box->width > best->width)) ||
            (key == KEY_LEFT && is_level && box->node < cursor) ||
            (key == KEY_RIGHT && is_level && box->node > cursor && !best))
            best = box;
    }
    return best ? best->node : cursor;
}

static bool is_arrow(enum key key)
{
    return key == KEY_UP || key == KEY_DOWN || key == KEY_LEFT || key == KEY_RIGHT;
}

static void press_in_pane(struct view *view, enum key key)
{
    enum pane pane = view->focus;

    if (pane == PANE_CALLERS || pane == PANE_CALLEES) {
        press_in_neighbours(view, key);
    } else if (key == KEY_ENTER) {
        view_zoom(view, view->flame_cursor);
    } else if (pane == PANE_FUNCTIONS) {
        select_table_row(view, row_after(view, key, view_table_cursor(view)));
    } else if (pane == PANE_FLAME && is_arrow(key)) {
        view_select_box(view, box_after(view, key));
    } else if (pane == PANE_TIMELINE && (key == KEY_LEFT || key == KEY_RIGHT)) {
        double step = view->time.length * (key == KEY_LEFT ? -TIME_PER_STEP : TIME_PER_STEP);
        view_show_time(view, (struct time_window){ view->time.start + step, view->time.length });
    } else {
        view_scroll(view, pane, row_after(view, key, (ptrdiff_t)view->first_rows[pane]));
    }
}

/* Moves the focus on by `step` panes, going round, so PANE_COUNT - 1 is one back. It skips an absent timeline. */
static void move_focus(struct view *view, unsigned step)
{
    do
        view->focus = (view->focus + step) % PANE_COUNT;
    while (view->focus == PANE_TIMELINE && view->needs.thread_count == 0);
    view->neighbour_cursor = 0;
    if (view->needs.maximised != PANE_COUNT)
        view_maximise(view, view->focus);
}

static void show_whole_run(struct view *view)
{
    view_zoom(view, 0);
    view_show_all_time(view);
}

static void escape(struct view *view)
{
    if (view->is_typing || view->search[0])
        view_search(view, "");
    else if (view->needs.maximised != PANE_COUNT)
        view_maximise(view, PANE_COUNT);
    else
        show_whole_run(view);
    view->is_typing = false;
}

/* Keeps at most `length` bytes of the search, in whole characters, and appends `added` if that fits. */
static void edit_search(struct view *view, size_t length, const char *added)
{
    char *text = alloc_printf("%.*s%s", (int)display_prefix_length(view->search, length), view->search, added);

    if (strlen(text) < SEARCH_SIZE)
        view_search(view, text);
    free(text);
}

static void press_while_typing(struct view *view, enum key key)
{
    if (key == KEY_BACKSPACE) {
        /* Dropping one byte drops the whole last character, since edit_search keeps only whole ones. */
        edit_search(view, MAX(strlen(view->search), 1) - 1, "");
        return;
    }
    view->is_typing = false;
    if (view->needs.maximised == PANE_COUNT)
        view->focus = PANE_FUNCTIONS;
    if (key == KEY_ENTER || key == KEY_DOWN)
        select_table_row(view, 0);
}

void input_key(struct view *view, enum key key)
{
    if (view->shows_help || key == KEY_HELP)
        view->shows_help = !view->shows_help;
    else if (key == KEY_ESCAPE)
        escape(view);
    else if (key == KEY_FIND)
        view->is_typing = true;
    else if (view->is_typing)
        press_while_typing(view, key);
    else if (key == KEY_BACKSPACE)
        view_go_back(view);
    else if (key == KEY_TAB || key == KEY_SHIFT_TAB)
        move_focus(view, key == KEY_TAB ? 1 : PANE_COUNT - 1);
    else
        press_in_pane(view, key);
}

static void press_letter(struct view *view, char letter)
{
    switch (letter) {
    case '?':
        view->shows_help = true;
        break;
    case '/':
        view->is_typing = true;
        break;
    case 'n':
        select_table_row(view, (view_table_cursor(view) + 1) % MAX(view->table.count, 1));
        break;
    case 'e':
        input_next_event(view);
        break;
    case 'm':
        input_toggle_maximised(view);
        break;
    case '+':
    case '=':
    case '-':
        input_scale_time(view, letter == '-' ? TIME_PER_ZOOM : 1 / TIME_PER_ZOOM,
                         view->time.start + view->time.length / 2);
        break;
    case '0':
        show_whole_run(view);
        break;
    case 'q':
        view->wants_to_quit = true;
        break;
    default:
        /* The digits go in the order of enum sort_key. */
        if (letter >= '1' && letter < '1' + SORT_KEY_COUNT)
            view_sort(view, letter - '1');
    }
}

void input_text(struct view *view, const char *text)
{
    if (view->shows_help)
        view->shows_help = false;
    else if (view->is_typing)
        edit_search(view, SEARCH_SIZE, text);
    else
        press_letter(view, (char)tolower((unsigned char)text[0]));
}
