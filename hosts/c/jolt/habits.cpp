// A character among bodies that are set up as Jolt games set them up.
#include <cmath>
#include <vector>

#include "checks.h"
#include "jolt_scene.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodySharedSettings.h>

namespace {

constexpr float DT = 1.0f / 60, RUN_SPEED = 4, BRAKING = 20;
constexpr uint32_t UNCLIMBABLE = CLAMBER_FORBID_CLIMB | CLAMBER_FORBID_HANG | CLAMBER_FORBID_MANTLE;
constexpr ClamberQuat IDENTITY{0, 0, 0, 1};

// A character at the origin, on a floor.
struct Game : JoltScene {
    JPH::BodyInterface &bodies = system.GetBodyInterface();
    JPH::BodyID floor;
    std::vector<char> memory = std::vector<char>(clamber_character_size());
    ClamberCharacter *character = reinterpret_cast<ClamberCharacter *>(memory.data());
    ClamberCharacterOutput output = sized<ClamberCharacterOutput>();
    const ClamberVec3 &soles = output.root.position;

    Game() {
        auto slab = box({90, 0.5f, 90}, {{0, -0.5f, 0}, IDENTITY});
        slab.mMotionType = JPH::EMotionType::Kinematic;
        floor = add(slab);
        std::vector<char> settings(clamber_config_size());
        auto *config = reinterpret_cast<ClamberConfig *>(settings.data());
        ok(clamber_config_init(config, uint32_t(settings.size()), CLAMBER_AXES_Y_UP, 1));
        ok(clamber_config_set(config, "mover.run_speed", RUN_SPEED));
        ok(clamber_config_set(config, "mover.braking", BRAKING));
        ok(clamber_character_init(character, uint32_t(memory.size()), config, {0, 0, 0}));
    }

    // It is 4 high, with its near face at z = -2.
    JPH::BodyID add_wall() { return add(box({3, 2, 8}, {{0, 2, -10}, IDENTITY})); }

    // Pushes the stick toward -Z, and returns the distance travelled that way.
    float play(int frames, float push) {
        const ClamberWorld world = adapter.callbacks();
        const float start = soles.z;
        auto input = sized<ClamberCharacterInput>();
        input.movement = {0, 0, -push};
        input.climb.wall_movement = {0, push};
        for (int frame = 0; frame < frames; frame++) ok(clamber_character_update(character, &world, &input, DT, &output));
        return start - soles.z;
    }
};

bool near(float value, float expected, float tolerance) { return std::abs(value - expected) <= tolerance; }

void a_wall_is_climbed_whatever_its_user_data() {
    Game game;
    game.bodies.SetUserData(game.add_wall(), ~uint64_t(0));
    game.play(240, 1);
    expect(game.output.mode == CLAMBER_MODE_GROUND && near(game.soles.y, 4, 0.01f), __func__);
}

void the_hook_forbids_a_climb() {
    Game game;
    const JPH::BodyID wall = game.add_wall();
    game.adapter.marks = [=](const JPH::Body &body) {
        JoltMarks marks;
        marks.forbids = body.GetID() == wall ? UNCLIMBABLE : 0;
        return marks;
    };
    game.play(240, 1);
    expect(near(game.soles.y, 0, 0.01f) && game.soles.z > -2, __func__);
}

void usual_friction_is_plain_ground_and_less_slides_further() {
    for (auto [friction, grip] : {std::pair{0.05f, 0.25f}, {0.1f, 0.5f}, {0.2f, 1}, {0.5f, 1}, {1, 1}, {5, 1}}) {
        Game game;
        game.bodies.SetFriction(game.floor, friction);
        game.play(180, 1);
        expect(near(game.play(60, 1), RUN_SPEED, 0.01f), "the top speed");
        expect(near(game.play(180, 0), RUN_SPEED * RUN_SPEED / (2 * BRAKING * grip), 0.01f), "the braking distance");
    }
}

void nothing_brakes_on_no_friction() {
    for (float friction : {0.0f, -1.0f}) {
        Game game;
        game.play(60, 1);
        game.bodies.SetFriction(game.floor, friction);
        expect(near(game.play(60, 0), RUN_SPEED, 0.01f), __func__);
    }
}

void the_hook_makes_mud() {
    Game game;
    game.adapter.marks = [](const JPH::Body &) {
        JoltMarks marks;
        marks.friction = 2;
        return marks;
    };
    game.play(60, 1);
    expect(near(game.play(60, 1), RUN_SPEED / 2, 0.01f), __func__);
}

void a_body_carries_unless_the_hook_says_not() {
    for (bool carries : {true, false}) {
        Game game;
        game.adapter.marks = [=](const JPH::Body &) {
            JoltMarks marks;
            marks.carries = carries;
            return marks;
        };
        game.play(1, 0);
        for (int frame = 1; frame <= 60; frame++) {
            game.bodies.SetPositionRotationAndVelocity(game.floor, {frame * DT, -0.5f, 0}, JPH::Quat::sIdentity(),
                                                       {1, 0, 0}, JPH::Vec3::sZero());
            game.play(1, 0);
        }
        expect(near(game.soles.x, carries ? 1 : 0, 0.01f), __func__);
    }
}

// The other character's near face is at z = -0.7, in front of the wall.
void only_the_camera_looks_through_a_character() {
    Game game;
    game.add_wall();
    const JPH::BodyID other = game.add(JoltScene::box({0.3f, 0.9f, 0.3f}, {{0, 0.9f, -1}, IDENTITY}));
    game.adapter.marks = [=](const JPH::Body &body) {
        JoltMarks marks;
        marks.carries = body.GetID() != other;
        return marks;
    };
    const ClamberWorld world = game.adapter.callbacks();
    for (auto [purpose, distance] : {std::pair{CLAMBER_PURPOSE_BODY, 0.7f}, {CLAMBER_PURPOSE_CAMERA, 2.0f}}) {
        for (float radius : {0.0f, 0.2f}) {
            auto cast = sized<ClamberCast>();
            cast.purpose = purpose;
            cast.a = cast.b = {0, 1, 0};
            cast.radius = radius;
            cast.direction = {0, 0, -1};
            cast.max_distance = 5;
            auto hit = sized<ClamberHit>();
            const uint32_t answer = (radius == 0 ? world.cast_ray : world.sweep_capsule)(world.user, &cast, &hit);
            expect(answer == CLAMBER_ANSWER_HIT && near(hit.distance, distance - radius, 0.01f), __func__);
        }
    }
}

void its_own_body_and_a_soft_one_do_not_block() {
    Game game;
    game.adapter.own_body = game.add(JoltScene::box({0.3f, 0.9f, 0.3f}, {{0, 0.9f, -2}, IDENTITY}));
    const JPH::SoftBodyCreationSettings jelly(JPH::SoftBodySharedSettings::sCreateCube(5, 0.5f), {0, 1, -5},
                                              JPH::Quat::sIdentity(), JoltScene::Solid);
    game.bodies.CreateAndAddSoftBody(jelly, JPH::EActivation::DontActivate);
    game.play(15, 1);
    expect(near(game.play(120, 1), 2 * RUN_SPEED, 0.01f), __func__);
}

void a_body_that_leaves_the_solid_layers_is_gone() {
    Game game;
    const ClamberWorld world = game.adapter.callbacks();
    auto surface = sized<ClamberSurface>();
    const auto exists = [&] { return world.surface(world.user, game.floor.GetIndexAndSequenceNumber(), &surface); };
    expect(exists(), "a solid body is a surface");
    game.bodies.SetObjectLayer(game.floor, JoltScene::Characters);
    expect(!exists(), __func__);
}

// One body takes each shape in turn, under a character that is dropped onto it.
void every_shape_is_stood_on_at_its_own_height() {
    using namespace JPH;
    Game game;
    const auto sheet = [](float y) {
        return MeshShapeSettings({Triangle(Float3(-2, y, 2), Float3(2, y, 2), Float3(0, y, -2))}).Create().Get();
    };
    StaticCompoundShapeSettings parts;
    parts.AddShape(Vec3(0, 1, 0), Quat::sRotation(Vec3::sAxisZ(), 0.5f * JPH_PI), new BoxShape(Vec3(0.2f, 1, 1)));
    parts.AddShape(Vec3(9, 0, 0), Quat::sIdentity(), new BoxShape(Vec3::sOne()));
    const std::vector<float> heights(64, 0.6f);
    const std::pair<RefConst<Shape>, float> shapes[] = {
        {new SphereShape(1), 1},
        {new CapsuleShape(0.5f, 1), 1.5f},
        {new CylinderShape(0.7f, 1), 0.7f},
        {parts.Create().Get().GetPtr(), 1.2f},
        {sheet(0.4f).GetPtr(), 0.4f},
        {sheet(0.8f).GetPtr(), 0.8f},
        {new ScaledShape(sheet(0.5f), Vec3(1, 2, 1)), 1},
        {new ScaledShape(new BoxShape(Vec3::sOne()), Vec3(1, 0.3f, 1)), 0.3f},
        {HeightFieldShapeSettings(heights.data(), Vec3(-3.5f, 0, -3.5f), Vec3::sOne(), 8).Create().Get().GetPtr(), 0.6f},
    };
    const ClamberWorld world = game.adapter.callbacks();
    const BodyID body = game.add(Game::box({1, 1, 1}, {{0, 0, 0}, IDENTITY}));
    for (const auto &[shape, height] : shapes) {
        game.bodies.SetShape(body, shape, false, EActivation::DontActivate);
        ok(clamber_character_teleport(game.character, &world, {0, height + 0.1f, 0}, {0, 0, -1}, &game.output));
        game.play(30, 0);
        expect(game.output.mode == CLAMBER_MODE_GROUND && near(game.soles.y, height, 0.01f), __func__);
    }
}

} // namespace

int main() {
    every_shape_is_stood_on_at_its_own_height();
    a_wall_is_climbed_whatever_its_user_data();
    the_hook_forbids_a_climb();
    usual_friction_is_plain_ground_and_less_slides_further();
    nothing_brakes_on_no_friction();
    the_hook_makes_mud();
    a_body_carries_unless_the_hook_says_not();
    only_the_camera_looks_through_a_character();
    its_own_body_and_a_soft_one_do_not_block();
    a_body_that_leaves_the_solid_layers_is_gone();
    std::puts("Jolt: a game keeps its habits.");
}
