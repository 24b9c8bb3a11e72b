// clamber and Jolt's CharacterVirtual, each among the same dynamic bodies at 60 Hz. It prints the table in docs/comparison.md, and
// fails if clamber is more than 15% from what physics gives.
#include <cmath>

#include "yard.h"

#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>

using namespace JPH;

namespace {

constexpr int HZ = 60;
constexpr float RUN_SPEED = 4;

// A CharacterVirtual with clamber's size, mass and strength, driven as Jolt's own sample drives it.
struct Virtual {
    Yard &yard;
    Ref<CharacterVirtual> walker;
    Vec3 moved = Vec3::sZero();

    Virtual(Yard &home, ClamberVec3 feet) : yard(home) {
        CharacterVirtualSettings settings;
        settings.mShape = new CapsuleShape(0.6f, 0.3f);
        settings.mShapeOffset = Vec3(0, 0.9f, 0);
        settings.mSupportingVolume = Plane(Vec3::sAxisY(), -0.3f);
        settings.mMass = MASS;
        settings.mMaxStrength = 800;
        walker = new CharacterVirtual(&settings, RVec3(to_jolt(feet)), Quat::sIdentity(), &yard.system);
    }

    void update(float push) {
        const Vec3 gravity = yard.system.GetGravity(), before = feet();
        walker->UpdateGroundVelocity();
        const bool stands = walker->GetGroundState() == CharacterVirtual::EGroundState::OnGround;
        const Vec3 kept = stands ? walker->GetGroundVelocity() : Vec3(0, walker->GetLinearVelocity().GetY(), 0);
        walker->SetLinearVelocity(kept + Vec3(0, 0, -push * RUN_SPEED) + gravity * yard.dt);
        walker->ExtendedUpdate(yard.dt, gravity, {}, {}, yard.solid, {}, {}, yard.scratch);
        moved = feet() - before;
    }

    Vec3 feet() const { return Vec3(walker->GetPosition()); }
    Vec3 velocity() const { return moved / yard.dt; }
};

// The speed of an 8 kg crate that the character runs into and pushes.
template <typename Walker> float crate() {
    Yard yard(HZ);
    Walker walker(yard, {0, 0, 0});
    const BodyID box = yard.add_dynamic({0.5f, 0.4f, 0.5f}, {0, 0.4f, -2}, 8, 1);
    play(yard, walker, HZ, 1);
    const Vec3 start = yard.place(box);
    play(yard, walker, HZ, 1);
    return (start - yard.place(box)).GetZ();
}

// The height of the soles after 5 s on a stack of three crates of 8 kg.
template <typename Walker> float stack() {
    Yard yard(HZ);
    Walker walker(yard, {0.1f, 2.5f, 0.1f});
    for (const float height : {0.4f, 1.2f, 2.0f}) yard.add_dynamic({0.4f, 0.4f, 0.4f}, {0, height, 0}, 8, 1);
    play(yard, walker, 5 * HZ, 0);
    return walker.feet().GetY();
}

// How far the end of a see-saw of 20 kg drops in 0.3 s, with the body 1.5 m out.
template <typename Walker> float see_saw() {
    Yard yard(HZ);
    Walker walker(yard, {0, 1.05f, 1.5f});
    const BodyID plank = yard.add_dynamic({0.5f, 0.05f, 2}, {0, 1, 0}, 20, 1);
    HingeConstraintSettings hinge;
    hinge.mPoint1 = hinge.mPoint2 = RVec3(0, 1, 0);
    hinge.mHingeAxis1 = hinge.mHingeAxis2 = Vec3::sAxisX();
    hinge.mNormalAxis1 = hinge.mNormalAxis2 = Vec3::sAxisY();
    yard.system.AddConstraint(yard.bodies.CreateConstraint(&hinge, BodyID(), plank));
    walker.update(0);
    play(yard, walker, 3 * HZ / 10, 0);
    return -(yard.bodies.GetRotation(plank) * Vec3(0, 0, 1.5f)).GetY();
}

// How far a raft of 100 kg sinks, on water that pushes back by 4,000 N a metre.
template <typename Walker> float raft() {
    Yard yard(HZ);
    Walker walker(yard, {0, 3.2f, 0});
    const BodyID boat = yard.add_dynamic({1.5f, 0.2f, 1.5f}, {0, 3, 0}, 100, 0, 4);
    for (int frame = 0; frame < 6 * HZ; frame++) {
        yard.bodies.AddForce(boat, {0, 4000 * (3 - yard.place(boat).GetY()), 0});
        play(yard, walker, 1, 0);
    }
    return 3 - yard.place(boat).GetY();
}

// The speed of a ram of this mass, just after it strikes at 6 m/s.
template <typename Walker, int RAM_MASS> float ram() {
    Yard yard(HZ);
    Walker walker(yard, {0, 0, 0});
    const BodyID log = yard.add_dynamic({0.8f, 0.6f, 1}, {0, 1, 3}, RAM_MASS, 0);
    yard.bodies.SetLinearVelocity(log, {0, 0, -6});
    while (yard.place(log).GetZ() > 1.45f) play(yard, walker, 1, 0);
    play(yard, walker, 4, 0);
    return -yard.bodies.GetLinearVelocity(log).GetZ();
}

bool row(const char *scene, float expected, float ours, float theirs) {
    std::printf("| %s | %.2f | %.2f | %.2f |\n", scene, double(expected), double(ours), double(theirs));
    return std::abs(ours - expected) <= 0.15f * expected;
}

float after_impact(float mass) { return 6 - BOUNCE * 6 * MASS / (mass + MASS); }

} // namespace

int main() {
    // The plank's moment of inertia is m l² / 12. At 1.5 m from the hinge that is an effective mass of I / 1.5², which
    // the body's weight must also accelerate.
    const float plank = 20.0f * 16 / 12 / (1.5f * 1.5f), dropped = 0.5f * GRAVITY * MASS / (MASS + plank) * 0.3f * 0.3f;
    std::puts("| Scene | Expected | clamber | CharacterVirtual |");
    const bool results[] = {
        row("Crate, m/s", 1.5f, crate<Hero>(), crate<Virtual>()),
        row("Stack, m", 2.4f, stack<Hero>(), stack<Virtual>()),
        row("See-saw, m", dropped, see_saw<Hero>(), see_saw<Virtual>()),
        row("Raft, m", MASS * GRAVITY / 4000, raft<Hero>(), raft<Virtual>()),
        row("Ram of 2,000 kg, m/s", after_impact(2000), ram<Hero, 2000>(), ram<Virtual, 2000>()),
        row("Ram of 200 kg, m/s", after_impact(200), ram<Hero, 200>(), ram<Virtual, 200>()),
    };
    for (const bool is_right : results) expect(is_right, "clamber is within 15% in each scene");
}
