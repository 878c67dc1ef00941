/* Learning what to hide and how the team writes, and masking the dialogs that a system learns. */
#ifndef RP_AGENT_PREPARE_H
#define RP_AGENT_PREPARE_H

#include "agent/model.h"

/* Gives `model` its privacy and style, which add to those of `old` if that is not NULL. Replaces
 * the dialogs of `training` by masked copies in `pool`. `logs` is all that the caller
 * gave to learn from. In a team, the first rank learns for all. */
riposte_status rp_learn_masks(rp_pool *pool, rp_dialogs logs, riposte_model *old,
                              riposte_model *model, rp_training *training, riposte_error *error);

/* Replaces dialogs by copies that are fit to be stored. */
riposte_status rp_mask_dialogs(const rp_privacy *privacy, rp_pool *pool, int threads,
                               rp_dialogs *dialogs, riposte_error *error);

/* Names a stage that has no steps, and fails as stopped if the caller asks. */
riposte_status rp_begin_stage(const riposte_train_options *options, const char *stage,
                              riposte_error *error);

#endif
