#include "logs/share.h"

#include "base/team.h"
#include "logs/parcels.h"

#include <sys/stat.h>

static double within_file(double bytes, double start, double size) {
    return fmin(fmax((bytes - start) / size, 0), 1);
}

void rp_portion_out(const riposte_team *team, const char *const *paths, size_t count,
                    rp_portion *portions) {
    double total = 0;
    bool divisible = rp_ranks(team) > 1;
    for (size_t i = 0; i < count && divisible; i++) {
        struct stat facts;
        divisible = strcmp(paths[i], "-") != 0 && !stat(paths[i], &facts) && S_ISREG(facts.st_mode);
        if (divisible) portions[i] = (rp_portion){total, (double)facts.st_size + 1};
        total += portions[i].to;
    }
    double from = total * rp_rank(team) / rp_ranks(team);
    double to = total * (rp_rank(team) + 1) / rp_ranks(team);
    for (size_t i = 0; i < count; i++) {
        double start = portions[i].from, size = portions[i].to;
        portions[i] = (rp_portion){0, rp_is_first(team)};
        if (divisible)
            portions[i] =
                (rp_portion){within_file(from, start, size), within_file(to, start, size)};
    }
}

static riposte_status keep_facts(rp_pool *pool, riposte_log_file *file, riposte_error *error) {
    const char **warnings;
    riposte_log_note *notes;
    riposte_setting *choices;
    RP_NEED(file->path = rp_pool_string(pool, file->path));
    RP_NEED(file->format = rp_pool_string(pool, file->format));
    RP_NEW(pool, warnings, file->warning_count);
    RP_NEW(pool, notes, file->note_count);
    RP_NEW(pool, choices, file->choice_count);
    for (size_t i = 0; i < file->warning_count; i++)
        RP_NEED(warnings[i] = rp_pool_string(pool, file->warnings[i]));
    for (size_t i = 0; i < file->note_count; i++) notes[i] = file->notes[i];
    for (size_t i = 0; i < file->choice_count; i++) {
        RP_NEED(choices[i].name = rp_pool_string(pool, file->choices[i].name));
        RP_NEED(choices[i].value = rp_pool_string(pool, file->choices[i].value));
    }
    file->warnings = warnings;
    file->notes = notes;
    file->choices = choices;
    return RIPOSTE_OK;
}

riposte_status rp_keep_portion(rp_pool *pool, const riposte_dialog *dialogs, rp_portion portion,
                               riposte_log_file *file, rp_dialog_list *list, riposte_error *error) {
    size_t first = (size_t)ceil(portion.from * (double)file->dialog_count);
    size_t end = (size_t)ceil(portion.to * (double)file->dialog_count);
    rp_parcel parcel = {pool};
    for (size_t i = first; i < end; i++) rp_parcel_put_dialog(&parcel, &dialogs[i]);
    RP_NEED(!parcel.failed);
    file->first_dialog = list->count;
    file->dialog_count = end - first;
    RP_RESERVE(pool, *list, list->count + file->dialog_count);
    while (rp_parcel_has_more(&parcel))
        RP_TRY(rp_parcel_take_dialog(&parcel, pool, &list->items[list->count++], error));
    return keep_facts(pool, file, error);
}
