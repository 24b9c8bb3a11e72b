// An adapter from a game's Jolt PhysicsSystem to clamber's callbacks. Copy this file, jolt_adapter.cpp and jolt_gather.cpp.
#pragma once

#include <Jolt/Jolt.h>

#include <Jolt/Physics/PhysicsSystem.h>

#include <functional>
#include <optional>
#include <vector>

#include "clamber.h"

inline JPH::Vec3 to_jolt(ClamberVec3 v) { return {v.x, v.y, v.z}; }
inline JPH::Quat to_jolt(ClamberQuat q) { return JPH::Quat(q.x, q.y, q.z, q.w).Normalized(); }
inline ClamberVec3 to_clamber(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

// What a body is to a character, beside its shape.
struct JoltMarks {
    // CLAMBER_FORBID bits.
    uint32_t forbids = 0;
    // Comes back with footsteps.
    uint32_t tag = 0;
    // False for a body that does not take along what stands on it, such as another character's.
    bool carries = true;
    // In clamber's terms, in place of the body's own: 1 is plain ground, and 2 is mud.
    std::optional<float> friction;
};

// A surface's id is its BodyID. It takes no locks, so call it between physics steps. The system and the filter must
// outlive it. It caches what is round a character, so it is fastest if each has its own.
class JoltAdapter {
  public:
    // Jolt's default friction. From here up is plain ground, and less is slippery in proportion.
    static constexpr float PLAIN_FRICTION = 0.2f;

    // `solid` passes the layers that block a character. Sensors and soft bodies never do.
    JoltAdapter(const JPH::PhysicsSystem &physics, const JPH::ObjectLayerFilter &solid)
        : system(physics), layers(solid) {}

    // They point to this adapter, which must stay where it is.
    ClamberWorld callbacks();

    // Gives each dynamic body what the character did to it. Call it after each update, before the next physics step.
    void apply_impulses(const ClamberCharacterOutput &output, JPH::BodyInterface &bodies) const;

    // Gives a body's marks, from wherever the game keeps them. It must not throw. Without it, no body has any.
    std::function<JoltMarks(const JPH::Body &)> marks;
    // The character's own body, if it has one. List it in a JoltCharacterBodies too.
    JPH::BodyID own_body;
    // All characters, from clamber_character_as_neighbor with their bodies' ids, so that they shoulder each other. Set it
    // before callbacks().
    const std::vector<ClamberNeighbor> *characters = nullptr;
    // Where clamber's origin is in Jolt's world. clamber has single precision, so in a large world keep this near the
    // character, and give the opposite of each change to clamber_character_shift_origin.
    JPH::RVec3 origin = JPH::RVec3::sZero();

  private:
    uint32_t cast_ray(const ClamberCast &cast, ClamberHit &hit) const;
    uint32_t sweep_capsule(const ClamberCast &cast, ClamberHit &hit) const;
    void gather(const ClamberBounds &bounds, ClamberTakeSolid take, void *context) const;
    uint32_t surface(uint64_t id, ClamberSurface &surface) const;
    float friction(uint64_t id) const;
    uint32_t dynamic_body(uint64_t id, ClamberDynamicBody &body) const;
    uint32_t list(bool (*is_wanted)(const JPH::Body &), ClamberVec3 center, float radius, uint64_t *ids, uint32_t capacity) const;
    uint32_t neighbors(ClamberVec3 center, float radius, ClamberNeighbor *found, uint32_t capacity) const;
    bool is_character(uint64_t id) const;
    const JPH::Body *solid_body(uint64_t id) const;
    JoltMarks marks_of(const JPH::Body &body) const;
    void describe(const JPH::Body &body, JPH::RVec3Arg point, JPH::Vec3Arg normal, ClamberHit &hit) const;

    const JPH::PhysicsSystem &system;
    const JPH::ObjectLayerFilter &layers;
    ClamberNearby nearby{};
};

// Keeps the solver from shoving things a second time with characters' own bodies, whose mass it takes for infinite. Make it after
// the game has set its own contact listener, which still hears of every contact.
class JoltCharacterBodies : JPH::ContactListener {
  public:
    explicit JoltCharacterBodies(JPH::PhysicsSystem &physics);
    ~JoltCharacterBodies() override;

    std::vector<JPH::BodyID> bodies;

  private:
    using Body = const JPH::Body &;
    JPH::ValidateResult OnContactValidate(Body one, Body other, JPH::RVec3Arg base, const JPH::CollideShapeResult &found) override;
    void OnContactAdded(Body one, Body other, const JPH::ContactManifold &manifold, JPH::ContactSettings &settings) override;
    void OnContactPersisted(Body one, Body other, const JPH::ContactManifold &manifold, JPH::ContactSettings &settings) override;
    void OnContactRemoved(const JPH::SubShapeIDPair &pair) override;
    bool has(Body one, Body other) const;

    JPH::PhysicsSystem &system;
    JPH::ContactListener deaf, *listener;
};
