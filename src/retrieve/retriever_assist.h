/* What the other ranks of a team do while the first one is in rp_retriever_train. */
#ifndef RP_RETRIEVE_RETRIEVER_ASSIST_H
#define RP_RETRIEVE_RETRIEVER_ASSIST_H

#include "system/system.h"

riposte_status rp_retriever_assist(const rp_training *training, riposte_error *error);

#endif
