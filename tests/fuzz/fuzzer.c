/* libFuzzer's entry, for the target that $OSFLOW_FUZZ names. */
#include "tests/fuzz/targets.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const fuzz_target *target;

    if (!target) {
        const char *name = getenv("OSFLOW_FUZZ");
        FUZZ_REQUIRE(name);
        for (target = fuzz_targets; target->name && strcmp(target->name, name) != 0;)
            target++;
        FUZZ_REQUIRE(target->name);
    }
    fuzz_feed(target, data, size);
    return 0;
}
