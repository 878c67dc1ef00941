#include "riposte.h"

const char *riposte_version(void) {
    return RIPOSTE_VERSION;
}
