// What the test programs share.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "clamber.h"

template <typename T> T sized() {
    T value{};
    value.size = sizeof(T);
    return value;
}

inline void expect(bool holds, const char *what) {
    if (holds) return;
    std::fprintf(stderr, "Failed: %s\n", what);
    std::exit(1);
}

inline void ok(ClamberStatus status) { expect(status == CLAMBER_STATUS_OK, clamber_last_error()); }
