/*
 * libriposte: learns a support agent from conversation logs.
 *
 * The library never prints or exits. A call that can fail returns a status and fills the caller's
 * riposte_error. All text is UTF-8.
 */
#ifndef RIPOSTE_H
#define RIPOSTE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RIPOSTE_API __attribute__((visibility("default")))

// clang-format off
#include "riposte/core.h"
#include "riposte/logs.h"
#include "riposte/train.h"
#include "riposte/reply.h"
#include "riposte/vectors.h"
#include "riposte/measure.h"
// clang-format on

#ifdef __cplusplus
}
#endif

#endif
