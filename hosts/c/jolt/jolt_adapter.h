// An adapter from a game's Jolt PhysicsSystem to clamber's callbacks. Copy this file and jolt_adapter.cpp.
#pragma once

#include <Jolt/Jolt.h>

#include <Jolt/Physics/PhysicsSystem.h>

#include "clamber.h"

inline JPH::Vec3 vector(ClamberVec3 v) { return {v.x, v.y, v.z}; }
inline ClamberVec3 vector(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
inline JPH::Quat rotation(ClamberQuat q) { return JPH::Quat(q.x, q.y, q.z, q.w).Normalized(); }

// A surface's id is its BodyID, and the low half of a body's user data is its CLAMBER_FORBID bits. It takes no locks, so
// call it between physics steps. The system and the filter must outlive it.
class JoltAdapter {
  public:
    // Jolt's default friction, which clamber calls 1.
    static constexpr float USUAL_FRICTION = 0.2f;

    // `solid` passes the layers that block a character. Sensors never do.
    JoltAdapter(const JPH::PhysicsSystem &physics, const JPH::ObjectLayerFilter &solid)
        : system(physics), layers(solid) {}

    ClamberWorld callbacks();

  private:
    uint32_t cast_ray(const ClamberCast &cast, ClamberHit &hit) const;
    uint32_t sweep_capsule(const ClamberCast &cast, ClamberHit &hit) const;
    uint32_t surface(uint64_t id, ClamberSurface &surface) const;
    uint32_t moving_surfaces(JPH::Vec3Arg center, float radius, uint64_t *ids, uint32_t capacity) const;
    const JPH::Body *body(uint64_t id) const;
    void describe(JPH::BodyID id, JPH::Vec3Arg point, JPH::Vec3Arg normal, ClamberHit &hit) const;

    const JPH::PhysicsSystem &system;
    const JPH::ObjectLayerFilter &layers;
};
