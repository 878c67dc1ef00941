/* Stands in for libFuzzer: gives a target each file that is named. */
#include "base/file.h"
#include "fuzz/target.h"

int main(int count, char **paths) {
    PROMISE(count > 1);
    for (int i = 1; i < count; i++) {
        RP_SCOPED_POOL(pool);
        rp_buffer input;
        fprintf(stderr, "%s\n", paths[i]);
        PROMISE(rp_file_read(&pool, paths[i], SIZE_MAX, &input, NULL) == RIPOSTE_OK);
        LLVMFuzzerTestOneInput((const uint8_t *)input.items, input.count);
    }
    return 0;
}
