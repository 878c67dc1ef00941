/* Masks for what is learned from logs but is no model, such as word vectors. */
#ifndef RP_AGENT_MASKING_H
#define RP_AGENT_MASKING_H

#include "system/system.h"
#include "text/privacy.h"

/* Replaces the dialogs by masked copies in `pool`, and learns their style into `style_section`. */
riposte_status rp_mask_for_learning(rp_pool *pool, rp_dialogs *dialogs,
                                    const rp_section *style_section, const rp_style **style,
                                    riposte_error *error);

/* What the dialogs themselves show to be shared widely enough to stay. It lives in `pool`. */
riposte_status rp_privacy_of(rp_pool *pool, rp_dialogs dialogs, const rp_privacy **privacy,
                             riposte_error *error);

#endif
