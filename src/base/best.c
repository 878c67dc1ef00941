#include "base/best.h"

#include <stdlib.h>

static bool is_better(rp_scored a, rp_scored b) {
    return a.score > b.score || (a.score == b.score && a.index < b.index);
}

static int compare_scored(const void *left, const void *right) {
    rp_scored a = *(const rp_scored *)left, b = *(const rp_scored *)right;
    return is_better(b, a) - is_better(a, b);
}

void rp_sort_scored(rp_scored *items, size_t count) {
    if (count > 1) qsort(items, count, sizeof *items, compare_scored);
}

void rp_best_offer(rp_best *best, float score, uint32_t index) {
    rp_scored offered = {score, index}, *heap = best->items;
    size_t at = 0;
    if (best->count < best->limit) {
        for (at = best->count++; at && is_better(heap[(at - 1) / 2], offered); at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
    } else if (best->count && is_better(offered, heap[0])) {
        for (size_t child = 1; child < best->count; at = child, child = 2 * at + 1) {
            if (child + 1 < best->count && is_better(heap[child], heap[child + 1])) child++;
            if (!is_better(offered, heap[child])) break;
            heap[at] = heap[child];
        }
    } else {
        return;
    }
    heap[at] = offered;
}
