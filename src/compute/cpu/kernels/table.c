/* Compiled once for each instruction set. */
#include "compute/cpu/kernels/elementwise.h"
#include "compute/cpu/kernels/lstm.h"
#include "compute/cpu/kernels/product.h"
#include "compute/cpu/kernels/softmax.h"

#if defined(__AVX2__) && !defined(__AVX512F__)
#define HAS_FIXED_POINT
#include "compute/cpu/kernels/fixed.h"
#endif

const rp_kernels RP_THIS_COPY(rp_kernels) = {
    .panel = PANEL,
    .pack = pack,
    .multiply = multiply,

#ifdef HAS_FIXED_POINT
    .pack_fixed = pack_fixed,
    .multiply_fixed = multiply_fixed,
#endif
    .narrow = narrow,
    .dot = dot,
    .blend = blend,
    .dropout = dropout,
    .activate = activate,
    .activate_backward = activate_backward,
    .adam = adam,
    .maximum = maximum,
    .first_above = first_above,
    .exponentiate = exponentiate,
    .exponentiate_across = exponentiate_across,
    .scale_across = scale_across,
    .logistic_loss = logistic_loss,
    .lstm = lstm,
    .lstm_backward = lstm_backward,
};
