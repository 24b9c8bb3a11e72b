// Runs the conformance kit on the adapter, and then has a character climb a wall on it.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "jolt_scene.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>

namespace {

template <typename T> T sized() {
    T value{};
    value.size = sizeof(T);
    return value;
}

void expect(bool holds, const char *what) {
    if (holds) return;
    std::fprintf(stderr, "Failed: %s\n", what);
    std::exit(1);
}

void ok(ClamberStatus status) { expect(status == CLAMBER_STATUS_OK, clamber_last_error()); }

// `pieces` has the body of each piece, by its number.
void obey(JoltScene &scene, std::vector<JPH::BodyID> &pieces, const ClamberOrder &order) {
    JPH::BodyInterface &bodies = scene.system.GetBodyInterface();
    if (order.kind == CLAMBER_ORDER_KIND_ADD_BOX || order.kind == CLAMBER_ORDER_KIND_ADD_MESH) {
        auto body = order.kind == CLAMBER_ORDER_KIND_ADD_BOX
                        ? JoltScene::box(order.half_extents, order.pose)
                        : JoltScene::mesh(order.vertices, order.triangles, 2, order.pose);
        body.mMotionType = JPH::EMotionType::Kinematic;
        body.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
        body.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(JPH::Vec3::sOne(), 1);
        body.mIsSensor = order.role == CLAMBER_ROLE_SENSOR;
        body.mObjectLayer = order.role == CLAMBER_ROLE_OWN_COLLIDER ? JoltScene::Characters : JoltScene::Solid;
        if (order.role == CLAMBER_ROLE_UNCLIMBABLE) {
            body.mUserData = CLAMBER_FORBID_CLIMB | CLAMBER_FORBID_HANG | CLAMBER_FORBID_MANTLE;
        }
        pieces.push_back(scene.add(body));
    } else if (order.kind == CLAMBER_ORDER_KIND_MOVE) {
        bodies.SetPositionRotationAndVelocity(pieces.at(order.number), vector(order.pose.position),
                                              rotation(order.pose.rotation), vector(order.linear_velocity),
                                              vector(order.angular_velocity));
    } else if (order.kind == CLAMBER_ORDER_KIND_SET_FRICTION) {
        bodies.SetFriction(pieces.at(order.number), order.friction * JoltAdapter::USUAL_FRICTION);
    } else {
        bodies.RemoveBody(pieces.at(order.number));
        bodies.DestroyBody(pieces.at(order.number));
    }
}

void pass_the_conformance_kit() {
    auto config = sized<ClamberKitConfig>();
    config.axes = CLAMBER_AXES_Y_UP;
    config.units_per_metre = 1;
    config.checks_friction = config.checks_moving_list = 1;
    std::vector<char> memory(clamber_kit_size());
    auto *kit = reinterpret_cast<ClamberKit *>(memory.data());
    ok(clamber_kit_init(kit, uint32_t(memory.size()), &config));

    JoltScene scene;
    std::vector<JPH::BodyID> pieces;
    const ClamberWorld world = scene.adapter.callbacks();
    for (uint32_t is_done = 0; !is_done; ok(clamber_kit_check(kit, &world, &is_done))) {
        auto order = sized<ClamberOrder>();
        for (uint32_t index = 0; ok(clamber_kit_order(kit, index, &order)), order.kind; index++) {
            obey(scene, pieces, order);
        }
    }
    std::vector<char> report(65536);
    uint32_t passed = 0;
    ok(clamber_kit_report(kit, &passed, report.data(), uint32_t(report.size())));
    std::puts(report.data());
    expect(passed, "the conformance kit");
}

void climb_a_wall() {
    JoltScene scene;
    scene.add(JoltScene::box({20, 0.5f, 20}, {{0, -0.5f, 0}, {0, 0, 0, 1}}));
    scene.add(JoltScene::box({3, 2, 8}, {{0, 2, -10}, {0, 0, 0, 1}}));
    const ClamberWorld world = scene.adapter.callbacks();

    std::vector<char> settings(clamber_config_size()), memory(clamber_character_size());
    auto *config = reinterpret_cast<ClamberConfig *>(settings.data());
    auto *character = reinterpret_cast<ClamberCharacter *>(memory.data());
    ok(clamber_config_init(config, uint32_t(settings.size()), CLAMBER_AXES_Y_UP, 1));
    ok(clamber_character_init(character, uint32_t(memory.size()), config, {0, 0, 0}));
    auto input = sized<ClamberCharacterInput>();
    input.movement = {0, 0, -1};
    input.climb.wall_movement = {0, 1};
    auto output = sized<ClamberCharacterOutput>();
    for (int frame = 0; frame < 240; frame++) ok(clamber_character_update(character, &world, &input, 1.0f / 60, &output));
    expect(output.mode == CLAMBER_MODE_GROUND && std::abs(output.root.position.y - 4) < 0.01f, "standing on the wall");
}

} // namespace

int main() {
    pass_the_conformance_kit();
    climb_a_wall();
    std::puts("Jolt: the wall is climbed.");
}
