/* Making a whole list of the values that were chosen, each by itself, for the slots of its items.
 */
#ifndef RP_TASK_ITEMS_H
#define RP_TASK_ITEMS_H

#include "task/state.h"

/* Empties the items that are left from an earlier request, and gives the others their defaults.
 * False if an item then lacks a value, a timestamp has only one half, or the user named more items
 * than there are slots. */
bool rp_settle_items(const rp_dialog_state *state, const rp_tool *tool, rp_held_value *values);

#endif
