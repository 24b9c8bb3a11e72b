// A character among Jolt's dynamic bodies. The expected values come from momentum and statics.
#include <cmath>
#include <vector>

#include "checks.h"
#include "jolt_scene.h"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>

namespace {

constexpr float MASS = 80, BOUNCE = 1.2f, GRAVITY = 9.81f;
constexpr ClamberQuat UNTURNED{0, 0, 0, 1};

struct Yard : JoltScene {
    JPH::BodyInterface &bodies = system.GetBodyInterface();
    JPH::TempAllocatorMalloc scratch;
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    std::vector<char> memory = std::vector<char>(clamber_character_size());
    ClamberCharacter *character = reinterpret_cast<ClamberCharacter *>(memory.data());
    ClamberCharacterOutput output = sized<ClamberCharacterOutput>();
    float dt;

    Yard(int hz, float height) : dt(1.0f / float(hz)) {
        add(box({90, 0.5f, 90}, {{0, -0.5f, 0}, UNTURNED}));
        std::vector<char> settings(clamber_config_size());
        auto *config = reinterpret_cast<ClamberConfig *>(settings.data());
        ok(clamber_config_init(config, uint32_t(settings.size()), CLAMBER_AXES_Y_UP, 1));
        ok(clamber_character_init(character, uint32_t(memory.size()), config, {0, height, 0}));
    }

    JPH::BodyID add_dynamic(ClamberVec3 half_extents, ClamberVec3 place, float mass, float gravity_factor, float damping = 0) {
        auto body = box(half_extents, {place, UNTURNED});
        body.mMotionType = JPH::EMotionType::Dynamic;
        body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        body.mMassPropertiesOverride.mMass = mass;
        body.mGravityFactor = gravity_factor;
        body.mLinearDamping = damping;
        return add(body);
    }

    // The stick is pushed toward -Z.
    void play(int frames, float push) {
        const ClamberWorld world = adapter.callbacks();
        auto input = sized<ClamberCharacterInput>();
        input.movement = {0, 0, -push};
        for (int frame = 0; frame < frames; frame++) {
            system.Update(dt, 1, &scratch, &jobs);
            ok(clamber_character_update(character, &world, &input, dt, &output));
            adapter.apply_impulses(output, bodies);
        }
    }
};

bool is_near(float value, float expected) { return std::abs(value - expected) <= 0.15f * expected; }

void a_collision_shares_momentum_by_mass(int hz) {
    for (const float mass : {0.1f, 8.0f, 200.0f, 2000.0f}) {
        Yard yard(hz, 0);
        const float speed = 8, impulse = BOUNCE * speed * mass * MASS / (mass + MASS);
        const JPH::BodyID thing = yard.add_dynamic({0.2f, 0.2f, 0.2f}, {0, 1, 3}, mass, 0);
        yard.bodies.SetLinearVelocity(thing, {0, 0, -speed});
        for (int frame = 0; frame < hz && yard.output.body.velocity.z == 0; frame++) yard.play(1, 0);
        expect(is_near(-yard.output.body.velocity.z * MASS, impulse), __func__);
        expect(is_near((yard.bodies.GetLinearVelocity(thing).GetZ() + speed) * mass, impulse), __func__);
        expect(mass < 1 ? !(yard.output.events.happened & CLAMBER_EVENT_HIT) : is_near(yard.output.events.hit_impulse, impulse),
               "a hard hit is an event");
    }
}

void a_sleeping_crate_is_pushed_at_a_steady_pace(int hz) {
    Yard yard(hz, 0);
    const JPH::BodyID crate = yard.add_dynamic({0.5f, 0.4f, 0.5f}, {0, 0.4f, -2}, 8, 1);
    yard.play(2 * hz, 1);
    const JPH::RVec3 start = yard.bodies.GetPosition(crate);
    yard.play(2 * hz, 1);
    expect(is_near(JPH::Vec3(start - yard.bodies.GetPosition(crate)).GetZ() / 2, 1.5f), __func__);
}

void a_raft_sinks_by_its_riders_weight(int hz) {
    Yard yard(hz, 3.2f);
    const float stiffness = 4000;
    const JPH::BodyID raft = yard.add_dynamic({1.5f, 0.2f, 1.5f}, {0, 3, 0}, 100, 0, 4);
    const auto sunk = [&] { return 3 - float(yard.bodies.GetPosition(raft).GetY()); };
    for (int frame = 0; frame < 6 * hz; frame++) {
        yard.bodies.AddForce(raft, {0, stiffness * sunk(), 0});
        yard.play(1, 0);
    }
    expect(is_near(sunk(), MASS * GRAVITY / stiffness), __func__);
}

} // namespace

int main() {
    for (const int hz : {30, 60, 144}) {
        a_collision_shares_momentum_by_mass(hz);
        a_sleeping_crate_is_pushed_at_a_steady_pace(hz);
        a_raft_sinks_by_its_riders_weight(hz);
    }
    std::puts("Jolt: momentum is shared by mass.");
}
