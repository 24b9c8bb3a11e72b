// A character among Bullet's dynamic bodies, in centimetres. The expected values come from momentum and statics.
#include "checks.h"

namespace {

constexpr double MASS = 80, BOUNCE = 1.2, GRAVITY = 981;

btTransform at(const btVector3 &place) { return btTransform(btQuaternion::getIdentity(), place); }

// The character has a collider of its own, which must not push things a second time.
struct Yard : BulletWorld {
    Memory<ClamberCharacter> character{clamber_character_size()};
    ClamberCharacterOutput output = sized<ClamberCharacterOutput>();
    uint64_t own = add_box({30, 30, 90}, at({0, 0, 92}), OwnCollider).id;
    float dt;

    Yard(int hz, float height) : dt(1.0f / float(hz)) {
        set_gravity({0, 0, -GRAVITY});
        add_block(*this, {-2000, -2000, -100}, {2000, 2000, 0});
        ok(clamber_character_init(character.get(), character.size(), unreal_config().get(), {0, 0, height}));
    }

    // The stick is pushed toward +X.
    void play(int frames, float push) {
        const ClamberWorld world = callbacks();
        auto input = sized<ClamberCharacterInput>();
        input.movement = {push, 0, 0};
        for (int frame = 0; frame < frames; frame++) {
            step(dt);
            ok(clamber_character_update(character.get(), &world, &input, dt, &output));
            move(own, transform(output.body.pose));
            apply_impulses(output);
        }
    }
};

void expect_about(const char *what, double value, double expected) { expect_near(what, value, expected, 0.15 * expected); }

void a_collision_shares_momentum_by_mass(int hz) {
    for (const double mass : {0.1, 8.0, 200.0, 2000.0}) {
        Yard yard(hz, 0);
        const double speed = 800, impulse = BOUNCE * speed * mass * MASS / (mass + MASS);
        btRigidBody &thing = yard.add_dynamic_box({20, 20, 20}, at({-300, 0, 100}), mass).object;
        thing.setGravity({0, 0, 0});
        thing.setLinearVelocity({speed, 0, 0});
        for (int frame = 0; frame < hz && yard.output.body.velocity.x == 0; frame++) yard.play(1, 0);
        expect_about("the body's momentum", yard.output.body.velocity.x * MASS, impulse);
        expect_about("the thing's", (speed - thing.getLinearVelocity().x()) * mass, impulse);
    }
}

void a_crate_is_pushed_at_a_steady_speed(int hz) {
    Yard yard(hz, 0);
    const btRigidBody &crate = yard.add_dynamic_box({50, 50, 40}, at({200, 0, 40}), 8).object;
    yard.play(2 * hz, 1);
    const double start = crate.getCenterOfMassPosition().x();
    yard.play(2 * hz, 1);
    expect_about(__func__, (crate.getCenterOfMassPosition().x() - start) / 2, 150);
}

void a_raft_sinks_by_its_riders_weight(int hz) {
    Yard yard(hz, 320);
    const double stiffness = 4000;
    btRigidBody &raft = yard.add_dynamic_box({150, 150, 20}, at({0, 0, 300}), 100).object;
    raft.setGravity({0, 0, 0});
    raft.setDamping(0.98, 0);
    const auto sunk = [&] { return 300 - raft.getCenterOfMassPosition().z(); };
    for (int frame = 0; frame < 6 * hz; frame++) {
        raft.applyCentralForce({0, 0, stiffness * sunk()});
        yard.play(1, 0);
    }
    expect_about(__func__, sunk(), MASS * GRAVITY / stiffness);
}

} // namespace

void meet_dynamic_bodies() {
    for (const int hz : {30, 60, 144}) {
        a_collision_shares_momentum_by_mass(hz);
        a_crate_is_pushed_at_a_steady_speed(hz);
        a_raft_sinks_by_its_riders_weight(hz);
    }
}
