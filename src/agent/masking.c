#include "agent/masking.h"

#include "agent/prepare.h"

riposte_status rp_privacy_of(rp_pool *pool, rp_dialogs dialogs, const rp_privacy **privacy,
                             riposte_error *error) {
    rp_section section;
    RP_TRY(rp_store_create(pool, &section, error));
    RP_TRY(rp_privacy_learn(dialogs.items, dialogs.count, &section, error));
    return rp_privacy_load(&section, privacy, error);
}

riposte_status rp_mask_for_learning(rp_pool *pool, rp_dialogs *dialogs,
                                    const rp_section *style_section, const rp_style **style,
                                    riposte_error *error) {
    const rp_privacy *privacy;
    RP_TRY(rp_privacy_of(pool, *dialogs, &privacy, error));
    RP_TRY(rp_mask_dialogs(privacy, pool, 1, dialogs, error));
    RP_TRY(rp_style_learn(dialogs->items, dialogs->count, style_section, error));
    return rp_style_load(style_section, style, error);
}
