// What the tests share.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "bullet_world.h"

inline void expect(bool holds, const char *what, double value = 0) {
    if (holds) return;
    std::fprintf(stderr, "Failed: %s (%g)\n", what, value);
    std::exit(1);
}

inline void expect_near(const char *what, double value, double expected, double tolerance) {
    expect(std::abs(value - expected) <= tolerance, what, value);
}

inline void ok(ClamberStatus status) { expect(status == CLAMBER_STATUS_OK, clamber_last_error(), status); }

// The host owns the memory of all state.
template <typename T> struct Memory {
    std::vector<char> bytes;
    explicit Memory(uint32_t size) : bytes(size) {}
    uint32_t size() const { return uint32_t(bytes.size()); }
    T *get() { return reinterpret_cast<T *>(bytes.data()); }
};

inline Memory<ClamberConfig> unreal_config() {
    Memory<ClamberConfig> config(clamber_config_size());
    ok(clamber_config_init(config.get(), config.size(), CLAMBER_AXES_Z_UP_LEFT_HANDED, 100));
    return config;
}

inline void add_block(BulletWorld &world, const btVector3 &low, const btVector3 &high) {
    world.add_box((high - low) / 2, btTransform(btQuaternion::getIdentity(), (high + low) / 2));
}

void meet_dynamic_bodies();
