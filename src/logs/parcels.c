#include "logs/parcels.h"

void rp_parcel_put_call(rp_parcel *parcel, const riposte_call *call) {
    rp_parcel_put_text(parcel, call->id);
    rp_parcel_put_text(parcel, call->name);
    rp_parcel_put_text(parcel, call->arguments);
}

riposte_call rp_parcel_take_call(rp_parcel *parcel) {
    riposte_call call;
    call.id = rp_parcel_take_text(parcel);
    call.name = rp_parcel_take_text(parcel);
    call.arguments = rp_parcel_take_text(parcel);
    return call;
}

static void put_turn(rp_parcel *parcel, const riposte_turn *turn) {
    RP_PARCEL_PUT(parcel, turn->role);
    RP_PARCEL_PUT(parcel, turn->unlearned);
    RP_PARCEL_PUT(parcel, turn->line);
    RP_PARCEL_PUT(parcel, turn->call_count);
    rp_parcel_put_text(parcel, turn->text);
    rp_parcel_put_text(parcel, turn->call_id);
    rp_parcel_put_text(parcel, turn->author);
    for (size_t i = 0; i < turn->call_count; i++) rp_parcel_put_call(parcel, &turn->calls[i]);
}

static riposte_status take_turn(rp_parcel *parcel, rp_pool *pool, riposte_turn *turn,
                                riposte_error *error) {
    RP_PARCEL_TAKE(parcel, turn->role);
    RP_PARCEL_TAKE(parcel, turn->unlearned);
    RP_PARCEL_TAKE(parcel, turn->line);
    RP_PARCEL_TAKE(parcel, turn->call_count);
    turn->text = rp_parcel_take_text(parcel);
    turn->call_id = rp_parcel_take_text(parcel);
    turn->author = rp_parcel_take_text(parcel);
    if (!turn->call_count) return RIPOSTE_OK;
    riposte_call *calls;
    RP_NEW(pool, calls, turn->call_count);
    for (size_t i = 0; i < turn->call_count; i++) calls[i] = rp_parcel_take_call(parcel);
    turn->calls = calls;
    return RIPOSTE_OK;
}

void rp_parcel_put_dialog(rp_parcel *parcel, const riposte_dialog *dialog) {
    RP_PARCEL_PUT(parcel, dialog->turn_count);
    RP_PARCEL_PUT(parcel, dialog->candidate_count);
    rp_parcel_put_text(parcel, dialog->id);
    rp_parcel_put_text(parcel, dialog->thread);
    rp_parcel_put_text(parcel, dialog->file);
    for (size_t i = 0; i < dialog->turn_count; i++) put_turn(parcel, &dialog->turns[i]);
    for (size_t i = 0; i < dialog->candidate_count; i++) {
        rp_parcel_put_text(parcel, dialog->candidates[i].id);
        rp_parcel_put_text(parcel, dialog->candidates[i].text);
    }
}

riposte_status rp_parcel_take_dialog(rp_parcel *parcel, rp_pool *pool, riposte_dialog *dialog,
                                     riposte_error *error) {
    riposte_turn *turns;
    riposte_candidate *candidates = NULL;
    RP_PARCEL_TAKE(parcel, dialog->turn_count);
    RP_PARCEL_TAKE(parcel, dialog->candidate_count);
    dialog->id = rp_parcel_take_text(parcel);
    dialog->thread = rp_parcel_take_text(parcel);
    dialog->file = rp_parcel_take_text(parcel);
    RP_NEW(pool, turns, dialog->turn_count);
    if (dialog->candidate_count) RP_NEW(pool, candidates, dialog->candidate_count);
    for (size_t i = 0; i < dialog->turn_count; i++)
        RP_TRY(take_turn(parcel, pool, &turns[i], error));
    for (size_t i = 0; i < dialog->candidate_count; i++) {
        candidates[i].id = rp_parcel_take_text(parcel);
        candidates[i].text = rp_parcel_take_text(parcel);
    }
    dialog->turns = turns;
    dialog->candidates = candidates;
    return RIPOSTE_OK;
}
