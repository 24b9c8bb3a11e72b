// A character among Jolt's dynamic bodies. The expected values come from momentum and statics.
#include <cmath>

#include "yard.h"

namespace {

bool is_near(float value, float expected) { return std::abs(value - expected) <= 0.15f * expected; }

void a_collision_shares_momentum_by_mass(int hz) {
    for (const float mass : {0.1f, 8.0f, 200.0f, 2000.0f}) {
        Yard yard(hz);
        Hero hero(yard, {0, 0, 0});
        const float speed = 8, impulse = BOUNCE * speed * mass * MASS / (mass + MASS);
        const JPH::BodyID thing = yard.add_dynamic({0.2f, 0.2f, 0.2f}, {0, 1, 3}, mass, 0);
        yard.bodies.SetLinearVelocity(thing, {0, 0, -speed});
        for (int frame = 0; frame < hz && hero.output.body.velocity.z == 0; frame++) play(yard, hero, 1, 0);
        expect(is_near(-hero.output.body.velocity.z * MASS, impulse), __func__);
        expect(is_near((yard.bodies.GetLinearVelocity(thing).GetZ() + speed) * mass, impulse), __func__);
        expect(mass < 1 ? !(hero.output.events.happened & CLAMBER_EVENT_HIT) : is_near(hero.output.events.hit_impulse, impulse),
               "a hard hit is an event");
    }
}

void a_sleeping_crate_is_pushed_at_a_steady_speed(int hz) {
    Yard yard(hz);
    Hero hero(yard, {0, 0, 0});
    const JPH::BodyID crate = yard.add_dynamic({0.5f, 0.4f, 0.5f}, {0, 0.4f, -2}, 8, 1);
    play(yard, hero, 2 * hz, 1);
    const JPH::RVec3 start = yard.bodies.GetPosition(crate);
    play(yard, hero, 2 * hz, 1);
    expect(is_near(JPH::Vec3(start - yard.bodies.GetPosition(crate)).GetZ() / 2, 1.5f), __func__);
}

void a_raft_sinks_by_its_riders_weight(int hz) {
    Yard yard(hz);
    Hero hero(yard, {0, 3.2f, 0});
    const float stiffness = 4000;
    const JPH::BodyID raft = yard.add_dynamic({1.5f, 0.2f, 1.5f}, {0, 3, 0}, 100, 0, 4);
    const auto sunk = [&] { return 3 - float(yard.bodies.GetPosition(raft).GetY()); };
    for (int frame = 0; frame < 6 * hz; frame++) {
        yard.bodies.AddForce(raft, {0, stiffness * sunk(), 0});
        play(yard, hero, 1, 0);
    }
    expect(is_near(sunk(), MASS * GRAVITY / stiffness), __func__);
}

void one_character_shoulders_another_aside(int hz) {
    Yard yard(hz);
    Hero hero(yard, {0, 0, 0}), other(yard, {0, 0, -1});
    for (int frame = 0; frame < 2 * hz; frame++) {
        play(yard, hero, 1, 1);
        other.update(0);
    }
    expect(hero.feet().GetZ() < -4 && other.feet().GetZ() < -1.2f && other.feet().GetX() < -0.2f, __func__);
}

} // namespace

int main() {
    for (const int hz : {30, 60, 144}) {
        a_collision_shares_momentum_by_mass(hz);
        a_sleeping_crate_is_pushed_at_a_steady_speed(hz);
        a_raft_sinks_by_its_riders_weight(hz);
        one_character_shoulders_another_aside(hz);
    }
    std::puts("Jolt: momentum is shared by mass.");
}
