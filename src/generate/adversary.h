/* Sequence adversarial training (section 3.2 of the MERL paper). */
#ifndef RP_GENERATE_ADVERSARY_H
#define RP_GENERATE_ADVERSARY_H

#include "generate/teacher.h"

/* Keeps the last epoch whose model has not collapsed, or else the model as it came. */
riposte_status rp_adversary_train(rp_teacher *teacher, json_t **curve, riposte_error *error);

#endif
