// Runs the conformance kit on the adapter, in a world whose user data and frictions are a game's own.
#include <vector>

#include "checks.h"
#include "jolt_scene.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>

namespace {

// What a game's user data points to.
struct Entity {
    bool is_glass;
} const STONE{false}, GLASS{true};

JoltMarks marks_of(const JPH::Body &body) {
    JoltMarks marks;
    if (reinterpret_cast<const Entity *>(body.GetUserData())->is_glass) {
        marks.forbids = CLAMBER_FORBID_CLIMB | CLAMBER_FORBID_HANG | CLAMBER_FORBID_MANTLE;
    }
    return marks;
}

// `pieces` has the body of each piece, by its number.
void obey(JoltScene &scene, std::vector<JPH::BodyID> &pieces, const ClamberOrder &order, float friction) {
    JPH::BodyInterface &bodies = scene.system.GetBodyInterface();
    if (order.kind == CLAMBER_ORDER_KIND_ADD_BOX || order.kind == CLAMBER_ORDER_KIND_ADD_MESH) {
        auto body = order.kind == CLAMBER_ORDER_KIND_ADD_BOX
                        ? JoltScene::box(order.half_extents, order.pose)
                        : JoltScene::mesh(order.vertices, order.triangles, 2, order.pose);
        body.mMotionType = JPH::EMotionType::Kinematic;
        body.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
        body.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(JPH::Vec3::sOne(), 1);
        if (order.role == CLAMBER_ROLE_DYNAMIC) {
            body.mMotionType = JPH::EMotionType::Dynamic;
            body.mMassPropertiesOverride.mMass = order.mass;
            body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        }
        body.mIsSensor = order.role == CLAMBER_ROLE_SENSOR;
        body.mObjectLayer = order.role == CLAMBER_ROLE_OWN_COLLIDER ? JoltScene::Characters : JoltScene::Solid;
        body.mUserData = reinterpret_cast<uintptr_t>(order.role == CLAMBER_ROLE_UNCLIMBABLE ? &GLASS : &STONE);
        body.mFriction = friction;
        body.mPosition += scene.adapter.origin;
        pieces.push_back(scene.add(body));
    } else if (order.kind == CLAMBER_ORDER_KIND_MOVE) {
        bodies.SetPositionRotationAndVelocity(pieces.at(order.number), scene.adapter.origin + to_jolt(order.pose.position),
                                              to_jolt(order.pose.rotation), to_jolt(order.linear_velocity),
                                              to_jolt(order.angular_velocity));
    } else if (order.kind == CLAMBER_ORDER_KIND_PUSH) {
        auto output = sized<ClamberCharacterOutput>();
        output.contacts[output.contact_count++] = order.contact;
        scene.adapter.apply_impulses(output, bodies);
    } else if (order.kind == CLAMBER_ORDER_KIND_SET_FRICTION) {
        bodies.SetFriction(pieces.at(order.number), order.friction * JoltAdapter::PLAIN_FRICTION);
    } else {
        bodies.RemoveBody(pieces.at(order.number));
        bodies.DestroyBody(pieces.at(order.number));
    }
}

// The kit's friction check expects plain ground on all pieces but one. Lower frictions are tested in habits.cpp.
void pass_the_conformance_kit(float friction, JPH::RVec3Arg origin) {
    auto config = sized<ClamberKitConfig>();
    config.axes = CLAMBER_AXES_Y_UP;
    config.units_per_metre = 1;
    config.checks_friction = friction >= JoltAdapter::PLAIN_FRICTION;
    config.checks_moving_list = config.checks_mass = 1;
    std::vector<char> memory(clamber_kit_size());
    auto *kit = reinterpret_cast<ClamberKit *>(memory.data());
    ok(clamber_kit_init(kit, uint32_t(memory.size()), &config));

    JoltScene scene;
    scene.adapter.marks = marks_of;
    scene.adapter.origin = origin;
    std::vector<JPH::BodyID> pieces;
    const ClamberWorld world = scene.adapter.callbacks();
    for (uint32_t is_done = 0; !is_done; ok(clamber_kit_check(kit, &world, &is_done))) {
        auto order = sized<ClamberOrder>();
        for (uint32_t index = 0; ok(clamber_kit_order(kit, index, &order)), order.kind; index++) {
            obey(scene, pieces, order, friction);
        }
    }
    std::vector<char> report(65536);
    uint32_t passed = 0;
    ok(clamber_kit_report(kit, &passed, report.data(), uint32_t(report.size())));
    expect(passed, report.data());
}

} // namespace

int main() {
    for (float friction : {0.0f, 0.1f, 0.2f, 0.5f, 1.0f}) pass_the_conformance_kit(friction, JPH::RVec3::sZero());
    pass_the_conformance_kit(0.2f, JPH::RVec3(30, -20, 10));
    std::puts("Jolt: the conformance kit is passed.");
}
