/* Compiled once for each instruction set. */
#include "compute/cpu/kernels/elementwise.h"
#include "compute/cpu/kernels/lstm.h"
#include "compute/cpu/kernels/product.h"
#include "compute/cpu/kernels/softmax.h"

const rp_kernels RP_THIS_COPY(rp_kernels) = {
    .panel = PANEL,
    .pack = pack,
    .multiply = multiply,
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
    .logistic_loss = logistic_loss,
    .lstm = lstm,
    .lstm_backward = lstm_backward,
};
