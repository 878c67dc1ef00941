#include "retrieve/codes.h"

#include "base/stored.h"

riposte_status rp_routines_choose(rp_routines *routines, riposte_error *error) {
    rp_isa isa;
    RP_TRY(rp_isa_choose(&isa, error));
    *routines = (rp_routines){RP_ISA_COPY(rp_kernels, isa), RP_ISA_COPY(rp_search_kernels, isa)};
    return RIPOSTE_OK;
}

float rp_make_unit(rp_routines routines, float *vector, int width) {
    float length = sqrtf(routines.dense->dot(vector, vector, width));
    routines.dense->blend(length > 1e-12F ? 1 / length : 0, vector, 0, vector, width);
    return length;
}

void rp_multiply_rows(rp_routines routines, rp_matrix rows, const rp_parameter *weight,
                      const float *bias, rp_matrix result) {
    routines.dense->multiply((rp_operand){rows.data, rows.rows, rows.columns, rows.stride, 1},
                             weight->packed, bias, false, rp_rows(result, 0, rows.rows));
}

riposte_status rp_codes_create(const rp_section *out, size_t count, int width, rp_codes *codes,
                               riposte_error *error) {
    *codes = (rp_codes){count, width};
    RP_TRY(rp_routines_choose(&codes->routines, error));
    RP_NEED(codes->codes = rp_pool_take(out->store->pool, count, (size_t)width));
    RP_NEW(out->store->pool, codes->scales, count);
    RP_TRY(rp_section_lend(out, "codes", (rp_stored){RP_I8, count, (size_t)width, codes->codes},
                           error));
    return rp_section_lend(out, "scales", (rp_stored){RP_F32, count, 0, codes->scales}, error);
}

riposte_status rp_codes_load(const rp_section *in, rp_codes *codes, riposte_error *error) {
    rp_stored stored = {RP_I8, RP_ANY_SIZE, RP_ANY_SIZE};
    const float *scales;
    RP_TRY(rp_section_get(in, "codes", &stored, error));
    if (stored.columns > RP_MOST_WIDTH || stored.columns % RP_WIDTH_STEP || stored.rows > INT32_MAX)
        return RP_DAMAGED(in, "codes");
    RP_TRY(rp_get_weights(in, "scales", stored.rows, &scales, error));
    *codes = (rp_codes){stored.rows, (int)stored.columns, (int8_t *)stored.data, (float *)scales};
    return rp_routines_choose(&codes->routines, error);
}

float rp_codes_dot(const rp_codes *codes, size_t row, const rp_query *query) {
    float dot =
        codes->routines.search->code_dot(rp_codes_row(codes, row), codes->width, query->codes);
    return dot * query->scale * codes->scales[row];
}

float rp_codes_dot_rows(const rp_codes *codes, size_t row, size_t other) {
    rp_query query;
    query.scale = codes->scales[other];
    for (int i = 0; i < codes->width; i++) query.codes[i] = (int16_t)rp_codes_row(codes, other)[i];
    return rp_codes_dot(codes, row, &query);
}
