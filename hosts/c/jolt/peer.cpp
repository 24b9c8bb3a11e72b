// Jolt's CharacterVirtual behind a C interface, which ../benches/jolt loads and times.
#include <vector>

#include "jolt_scene.h"

#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>

using namespace JPH;

// What both controllers are set up with.
struct Walking {
    float radius, height, skin, step_height, snap_distance, walkable_angle, gravity;
};

struct Peer {
    JoltScene scene;
    TempAllocatorImpl allocator{1 << 20};
    Walking walking{};
    std::vector<std::pair<Ref<CharacterVirtual>, Vec3>> crowd;
};

#define EXPORT extern "C" __attribute__((visibility("default")))

EXPORT Peer *peer_new(const Walking *walking) {
    auto *peer = new Peer;
    peer->walking = *walking;
    return peer;
}

EXPORT void peer_free(Peer *peer) { delete peer; }

EXPORT void peer_add_box(Peer *peer, ClamberVec3 half_extents, ClamberPose pose) {
    peer->scene.add(JoltScene::box(half_extents, pose));
}

EXPORT void peer_add_mesh(Peer *peer, const float *vertices, const uint32_t *triangles, uint32_t count, ClamberPose pose) {
    peer->scene.add(JoltScene::mesh(vertices, triangles, count, pose));
}

// Call it once everything has been added.
EXPORT void peer_world(Peer *peer, ClamberWorld *world) {
    peer->scene.system.OptimizeBroadPhase();
    *world = peer->scene.adapter.callbacks();
}

// `starts` has the soles and then the velocity of each walker.
EXPORT void peer_place(Peer *peer, const ClamberVec3 *starts, uint32_t count) {
    const Walking &walking = peer->walking;
    CharacterVirtualSettings settings;
    settings.mShape = new CapsuleShape(0.5f * walking.height - walking.radius, walking.radius);
    settings.mShapeOffset = Vec3(0, 0.5f * walking.height, 0);
    settings.mSupportingVolume = Plane(Vec3::sAxisY(), -walking.radius);
    settings.mMaxSlopeAngle = walking.walkable_angle;
    settings.mCharacterPadding = walking.skin;
    peer->crowd.clear();
    for (size_t index = 0; index < count; index++) {
        auto *walker = new CharacterVirtual(&settings, to_jolt(starts[2 * index]), Quat::sIdentity(), &peer->scene.system);
        peer->crowd.emplace_back(walker, to_jolt(starts[2 * index + 1]));
    }
}

// One frame of every walker, with stairs and sticking to the floor on. Writes where their soles are.
EXPORT void peer_step(Peer *peer, float dt, ClamberVec3 *soles) {
    CharacterVirtual::ExtendedUpdateSettings settings;
    settings.mWalkStairsStepUp = Vec3(0, peer->walking.step_height, 0);
    settings.mStickToFloorStepDown = Vec3(0, -peer->walking.snap_distance, 0);
    const Vec3 gravity(0, -peer->walking.gravity, 0);
    for (auto &[walker, velocity] : peer->crowd) {
        const bool stands = walker->GetGroundState() == CharacterVirtual::EGroundState::OnGround;
        walker->SetLinearVelocity(velocity + Vec3(0, stands ? 0 : walker->GetLinearVelocity().GetY(), 0) + gravity * dt);
        walker->ExtendedUpdate(dt, gravity, settings, {}, peer->scene.solid, {}, {}, peer->allocator);
        *soles++ = to_clamber(walker->GetPosition());
    }
}
