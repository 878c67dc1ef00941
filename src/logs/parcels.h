/* Dialogs in parcels. What is taken points into the parcel's bytes. */
#ifndef RP_LOGS_PARCELS_H
#define RP_LOGS_PARCELS_H

#include "base/parcel.h"

void rp_parcel_put_call(rp_parcel *parcel, const riposte_call *call);
riposte_call rp_parcel_take_call(rp_parcel *parcel);

void rp_parcel_put_dialog(rp_parcel *parcel, const riposte_dialog *dialog);

/* The dialog's lists go in `pool`. */
riposte_status rp_parcel_take_dialog(rp_parcel *parcel, rp_pool *pool, riposte_dialog *dialog,
                                     riposte_error *error);

#endif
