/* A load or store that memory has refused, as it is offered to whoever models the devices. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct device_access {
    uint64_t address;
    uint64_t value; /* What is stored. For a load, whoever serves it sets this. */
    unsigned size;  /* In bytes, up to 8. */
    bool is_store;
};
