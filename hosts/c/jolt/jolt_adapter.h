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

// A body's gameplay properties, as a character sees them.
struct JoltMarks {
    // CLAMBER_FORBID bits.
    uint32_t forbids = 0;
    // Comes back with footsteps.
    uint32_t tag = 0;
    // False for a body that does not carry what stands on it, such as another character's.
    bool carries = true;
    // Overrides the body's friction, on clamber's scale: 1 is plain ground, and 2 is mud.
    std::optional<float> friction;
};

// A surface's id is its BodyID. It takes no locks, so call it between physics steps. The system and the filter must
// outlive it. It caches the geometry round a character, so it is fastest with one adapter per character.
class JoltAdapter {
  public:
    // Jolt's default friction. From here up is plain ground, and less is slippery in proportion.
    static constexpr float PLAIN_FRICTION = 0.2f;

    // `solid` passes the layers that block a character. Sensors and soft bodies never do.
    JoltAdapter(const JPH::PhysicsSystem &physics, const JPH::ObjectLayerFilter &solid)
        : system(physics), layers(solid) {}

    // The callbacks hold a pointer to this adapter, so it must not move.
    ClamberWorld callbacks();

    // Applies the character's contact impulses to dynamic bodies. Call it after each update, before the next physics
    // step.
    void apply_impulses(const ClamberCharacterOutput &output, JPH::BodyInterface &bodies) const;

    // Gives a body's marks, from wherever the game keeps them. It must not throw. Without it, `characters` can't be
    // climbed and do not carry, and other bodies have the defaults.
    std::function<JoltMarks(const JPH::Body &)> marks;
    // The character's own body, if it has one. List it in a JoltCharacterBodies too.
    JPH::BodyID own_body;
    // All characters, from clamber_character_as_neighbor with their bodies' ids, so that they push each other. Set it
    // before callbacks().
    const std::vector<ClamberNeighbor> *characters = nullptr;
    // Where clamber's origin is in Jolt's world. clamber has single precision, so in a large world keep this near the
    // character, and pass each change, negated, to clamber_character_shift_origin.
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
    std::function<bool(const JPH::Body &)> hidden_from(const ClamberCast &cast) const;
    void describe(const JPH::Body &body, JPH::RVec3Arg point, JPH::Vec3Arg normal, ClamberHit &hit) const;

    const JPH::PhysicsSystem &system;
    const JPH::ObjectLayerFilter &layers;
    ClamberNearby nearby{};
};

// Turns the contacts of characters' own bodies into sensor contacts. Otherwise the solver would push things a second
// time, with infinite mass. Create it after the game has set its own contact listener, which still receives every
// contact.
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
