/*
 * Arguments that are lists or objects. Each value inside one is a slot of its own, whose path is
 * the argument's name and then a step for each level: RP_KEY_MARK and a key, or RP_ITEM_MARK and a
 * digit.
 */
#ifndef RP_TASK_PATHS_H
#define RP_TASK_PATHS_H

#include "task/schema.h"

enum { RP_KEY_MARK = 0x1f, RP_ITEM_MARK = 0x1e, RP_MOST_ITEMS = 10 };

/* A timestamp is two slots. The day's path ends in this mark, and the time's goes on with the
 * character before the time and then what follows it. */
enum { RP_STAMP_MARK = 0x1d };

/* For the time of a timestamp, the argument that has its day; else this one. */
size_t rp_day_argument(const rp_tool *tool, size_t argument);

/* The place in the path's outermost list, from 0; 0 where there is none. */
size_t rp_item_place(const char *path);

/* Whether two paths are in one list, and whether they are also in the same item of it. */
bool rp_in_same_list(const char *a, const char *b);
bool rp_in_same_item(const char *a, const char *b);

/* The argument that is to the first item of its list what this one is to its own; else this one. */
size_t rp_item_in_front(const rp_tool *tool, size_t argument);

/* Puts a value, whose reference it takes, at its path in `arguments`. False if memory ran out or
 * the path is at odds with what is there. Places that are skipped hold null. */
bool rp_set_at_path(json_t *arguments, const char *path, json_t *value);

/* Takes those nulls out. */
void rp_close_lists(json_t *value);

#endif
