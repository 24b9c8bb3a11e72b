// A floor with dynamic bodies on it, and a character to play among them.
#pragma once

#include <vector>

#include "checks.h"
#include "jolt_scene.h"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>

constexpr float MASS = 80, BOUNCE = 1.2f, GRAVITY = 9.81f;
constexpr ClamberQuat IDENTITY{0, 0, 0, 1};

struct Yard : JoltScene {
    JPH::BodyInterface &bodies = system.GetBodyInterface();
    JPH::TempAllocatorMalloc scratch;
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JoltCharacterBodies own_bodies{system};
    std::vector<ClamberNeighbor> characters;
    float dt;

    explicit Yard(int hz) : dt(1.0f / float(hz)) { add(box({90, 0.5f, 90}, {{0, -0.5f, 0}, IDENTITY})); }

    JPH::BodyID add_dynamic(ClamberVec3 half_extents, ClamberVec3 place, float mass, float gravity_factor, float damping = 0) {
        auto body = box(half_extents, {place, IDENTITY});
        body.mMotionType = JPH::EMotionType::Dynamic;
        body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        body.mMassPropertiesOverride.mMass = mass;
        body.mGravityFactor = gravity_factor;
        body.mLinearDamping = damping;
        return add(body);
    }

    JPH::Vec3 place(JPH::BodyID body) const { return JPH::Vec3(bodies.GetPosition(body)); }
    void step() { system.Update(dt, 1, &scratch, &jobs); }
};

// It has a kinematic body of its own, which must not push things a second time.
struct Hero {
    Yard &yard;
    JoltAdapter adapter{yard.system, yard.solid};
    std::vector<char> memory = std::vector<char>(clamber_character_size());
    ClamberCharacter *character = reinterpret_cast<ClamberCharacter *>(memory.data());
    ClamberCharacterOutput output = sized<ClamberCharacterOutput>();
    size_t index = yard.characters.size();

    Hero(Yard &home, ClamberVec3 feet) : yard(home) {
        std::vector<char> settings(clamber_config_size());
        auto *config = reinterpret_cast<ClamberConfig *>(settings.data());
        ok(clamber_config_init(config, uint32_t(settings.size()), CLAMBER_AXES_Y_UP, 1));
        ok(clamber_character_init(character, uint32_t(memory.size()), config, feet));
        adapter.own_body = yard.add({new JPH::CapsuleShape(0.6f, 0.3f), JPH::RVec3(feet.x, feet.y + 0.92f, feet.z),
                                     JPH::Quat::sIdentity(), JPH::EMotionType::Kinematic, JoltScene::Solid});
        adapter.characters = &yard.characters;
        yard.own_bodies.bodies.push_back(adapter.own_body);
        yard.characters.emplace_back();
        publish();
    }

    void publish() {
        ok(clamber_character_as_neighbor(character, adapter.own_body.GetIndexAndSequenceNumber(), &yard.characters[index]));
    }

    // The stick is pushed toward -Z.
    void update(float push) {
        const ClamberWorld world = adapter.callbacks();
        auto input = sized<ClamberCharacterInput>();
        input.movement = {0, 0, -push};
        ok(clamber_character_update(character, &world, &input, yard.dt, &output));
        adapter.apply_impulses(output, yard.bodies);
        yard.bodies.MoveKinematic(adapter.own_body, JPH::RVec3(to_jolt(output.body.pose.position)), JPH::Quat::sIdentity(), yard.dt);
        publish();
    }

    JPH::Vec3 feet() const { return to_jolt(output.root.position); }
    JPH::Vec3 velocity() const { return to_jolt(output.body.velocity); }
};

template <typename Walker> void play(Yard &yard, Walker &walker, int frames, float push) {
    for (int frame = 0; frame < frames; frame++) {
        yard.step();
        walker.update(push);
    }
}
