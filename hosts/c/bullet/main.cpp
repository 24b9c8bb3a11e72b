// clamber on Bullet, set up as Unreal is: +Z up, +X forward, +Y right, in centimetres.
#include "checks.h"
#include "skeleton.h"

namespace {

constexpr float DT = 1.0f / 60;
constexpr float ANKLE_HEIGHT = 9;

void obey(BulletWorld &world, const ClamberOrder &order) {
    if (order.kind == CLAMBER_ORDER_KIND_ADD_BOX && order.role == CLAMBER_ROLE_DYNAMIC) {
        world.add_dynamic_box(vector(order.half_extents), transform(order.pose), order.mass);
    } else if (order.kind == CLAMBER_ORDER_KIND_PUSH) {
        auto output = sized<ClamberCharacterOutput>();
        output.contacts[output.contact_count++] = order.contact;
        world.apply_impulses(output);
    } else if (order.kind == CLAMBER_ORDER_KIND_ADD_BOX) {
        const auto group = order.role == CLAMBER_ROLE_SENSOR         ? BulletWorld::Sensor
                           : order.role == CLAMBER_ROLE_OWN_COLLIDER ? BulletWorld::OwnCollider
                                                                     : BulletWorld::Solid;
        auto &piece = world.add_box(vector(order.half_extents), transform(order.pose), group);
        if (order.role == CLAMBER_ROLE_UNCLIMBABLE) {
            piece.forbids = CLAMBER_FORBID_CLIMB | CLAMBER_FORBID_HANG | CLAMBER_FORBID_MANTLE;
        }
    } else if (order.kind == CLAMBER_ORDER_KIND_ADD_MESH) {
        std::vector<btVector3> corners;
        for (uint32_t index : order.triangles) {
            corners.emplace_back(order.vertices[3 * index], order.vertices[3 * index + 1], order.vertices[3 * index + 2]);
        }
        world.add_mesh(corners, transform(order.pose));
    } else if (order.kind == CLAMBER_ORDER_KIND_MOVE) {
        world.move(order.number, transform(order.pose));
        world.piece(order.number).object.setLinearVelocity(vector(order.linear_velocity));
        world.piece(order.number).object.setAngularVelocity(vector(order.angular_velocity));
    } else if (order.kind == CLAMBER_ORDER_KIND_SET_FRICTION) {
        world.piece(order.number).friction = order.friction;
    } else {
        world.remove(order.number);
    }
}

void pass_the_conformance_kit() {
    auto config = sized<ClamberKitConfig>();
    config.axes = CLAMBER_AXES_Z_UP_LEFT_HANDED;
    config.units_per_metre = 100;
    config.checks_friction = config.checks_moving_list = config.checks_mass = 1;
    Memory<ClamberKit> kit(clamber_kit_size());
    ok(clamber_kit_init(kit.get(), kit.size(), &config));

    BulletWorld world;
    const ClamberWorld callbacks = world.callbacks();
    for (uint32_t is_done = 0; !is_done; ok(clamber_kit_check(kit.get(), &callbacks, &is_done))) {
        auto order = sized<ClamberOrder>();
        for (uint32_t index = 0; ok(clamber_kit_order(kit.get(), index, &order)), order.kind; index++) {
            obey(world, order);
        }
    }
    char report[16384];
    uint32_t passed = 0;
    ok(clamber_kit_report(kit.get(), &passed, report, sizeof report));
    std::puts(report);
    expect(passed, "the conformance kit");
}

// Standing, with one foot 14 ahead of the root and the other 14 behind.
ClamberLeg leg(int index, const btTransform &root) {
    const btScalar side = index ? 10 : -10, ahead = index ? 14 : -14;
    auto leg = sized<ClamberLeg>();
    leg.thigh = pose(root * btTransform(btQuaternion::getIdentity(), {0, side, 90}));
    leg.knee = vector(root * btVector3(ahead / 2 + 9, side, 50));
    leg.foot = pose(root * btTransform(btQuaternion::getIdentity(), {ahead, side, ANKLE_HEIGHT}));
    leg.toe = vector(root * btVector3(ahead + 12, side, 2));
    return leg;
}

struct Player {
    ClamberWorld world;
    Memory<ClamberCharacter> character{clamber_character_size()};
    Memory<ClamberFootIk> foot_ik{clamber_foot_ik_size(2)};
    Memory<ClamberFigure> figure{clamber_figure_size()};
    Skeleton skeleton;
    ClamberRecording *recording = clamber_recording_new();
    ClamberCharacterOutput output = sized<ClamberCharacterOutput>();
    ClamberFoot feet[2] = {sized<ClamberFoot>(), sized<ClamberFoot>()};
    uint32_t began = 0;

    explicit Player(BulletWorld &bullet) : world(bullet.callbacks()) {
        auto config = unreal_config();
        ok(clamber_config_set(config.get(), "mover.run_speed", 200));
        // These legs take no steps, so foot locking and look-ahead gain nothing.
        ok(clamber_config_load(config.get(), "[foot_ik]\nlocking = false\nlook_ahead = false"));
        ok(clamber_figure_init(figure.get(), figure.size(), config.get(), skeleton.joints().data(),
                               vector(skeleton.at("left_toe")), vector(skeleton.at("right_toe"))));
        ok(clamber_figure_fit(figure.get(), config.get()));
        ok(clamber_character_init(character.get(), character.size(), config.get(), {0, 0, 0}));
        const ClamberLeg rest[2] = {leg(0, btTransform::getIdentity()), leg(1, btTransform::getIdentity())};
        ok(clamber_foot_ik_init(foot_ik.get(), foot_ik.size(), config.get(), rest, 2));
    }
    ~Player() { clamber_recording_free(recording); }

    template <typename Done> void play(const char *goal, ClamberVec2 stick, Done is_done) {
        for (int frame = 0; frame == 0 || !is_done(frame); frame++) {
            expect(frame < 900, goal, output.mode);
            auto input = sized<ClamberCharacterInput>();
            input.movement = {stick.y, stick.x, 0};
            input.climb.wall_movement = stick;
            ok(clamber_recording_update(recording, character.get(), &world, &input, DT, &output));
            began |= output.events.began;

            const ClamberLeg legs[2] = {leg(0, transform(output.root)), leg(1, transform(output.root))};
            auto pose = sized<ClamberFootIkInput>();
            pose.root = output.root;
            pose.in_air = output.mode != CLAMBER_MODE_GROUND;
            pose.legs = legs;
            auto pelvis = sized<ClamberFootIkOutput>();
            ok(clamber_foot_ik_update(foot_ik.get(), &world, &pose, DT, &pelvis, feet));
            pose_the_skeleton();
        }
    }

    void pose_the_skeleton() {
        // A game plays its clips here. This one has only a rest pose, so it uses the procedural walk.
        skeleton.rest_at(transform(output.root));
        const auto animated = skeleton.joints();
        auto input = sized<ClamberFigureInput>();
        ok(clamber_figure_follow_character(&input, &output));
        input.animated = animated.data();
        input.walk_weight = 1;
        auto posed = sized<ClamberFigureOutput>();
        std::vector<ClamberBone> bones(CLAMBER_JOINT_COUNT, sized<ClamberBone>());
        ok(clamber_figure_update(figure.get(), &world, &input, DT, &posed, bones.data(), nullptr));
        skeleton.apply(posed, bones.data());

        const auto joints = skeleton.joints();
        for (size_t joint = 0; joint < joints.size(); joint++) {
            const double gap = vector(joints[joint].position).distance(vector(bones[joint].pose.position));
            expect_near("the skeleton's joint is where the figure says", gap, 0, 0.01);
        }
    }
};

// As a game does: the state goes to bytes, and from them into a new character.
void save_and_load(Player &player) {
    uint32_t length = 0;
    ok(clamber_character_save(player.character.get(), nullptr, 0, &length));
    std::vector<uint8_t> save(length);
    ok(clamber_character_save(player.character.get(), save.data(), length, &length));
    ok(clamber_character_init(player.character.get(), player.character.size(), unreal_config().get(), {0, 0, 0}));
    ok(clamber_character_load(player.character.get(), save.data(), length));
}

void walk_climb_and_top_out(const char *recording_path) {
    BulletWorld world;
    add_block(world, {-5000, -5000, -100}, {5000, 5000, 0});
    for (int step = 0; step < 6; step++) add_block(world, {100. + 30 * step, -400, 17. * step}, {900, 400, 17. * (step + 1)});
    add_block(world, {500, -100, 102}, {800, 100, 502});
    Player player(world);
    const ClamberVec3 &at = player.output.root.position;

    player.play("going up the stairs", {0, 1}, [&](int) { return at.x > 180; });
    player.play("standing", {0, 0}, [&](int frame) { return frame > 60; });
    for (const ClamberFoot &foot : player.feet) {
        const double tread = 17 * (std::floor((foot.ankle.x + 12 - 100) / 30) + 1);
        expect_near("an ankle stands over its own step", foot.ankle.z, tread + ANKLE_HEIGHT, 1);
    }
    expect_near("the feet are a step apart", player.feet[1].ankle.z - player.feet[0].ankle.z, 17, 1);

    player.play("climbing the wall", {0, 1}, [&](int) { return at.z > 200; });
    expect(player.output.mode == CLAMBER_MODE_CLIMB, "it is on the wall", player.output.mode);
    expect_near("it holds 35 from the wall", at.x, 465, 0.5);
    player.play("holding on", {0, 0}, [&](int frame) { return frame >= 60; });
    for (const char *hand : {"left_hand", "right_hand"}) {
        expect_near("a wrist is a palm's thickness from the wall", player.skeleton.at(hand).x(), 497.5, 2);
    }

    player.play("going right", {1, 0}, [&](int frame) { return frame >= 30; });
    expect_near("right is +Y, at 120 a second", at.y, 60, 5);
    save_and_load(player);
    player.play("rounding the corner", {1, 0}, [&](int) { return at.x > 620; });
    expect_near("it holds the side wall", at.y, 135, 0.5);
    expect_near("it faces the side wall", player.output.turn.forward.y, -1, 0.01);

    player.play("topping out", {0, 1}, [&](int) { return player.output.mode == CLAMBER_MODE_GROUND; });
    expect(player.began >> CLAMBER_MOVE_TOP_OUT & 1, "it topped out");
    expect_near("it stands on the top", at.z, 502, 0.5);
    player.play("standing on it", {0, 0}, [&](int frame) { return frame >= 90; });
    for (const char *foot : {"left_foot", "right_foot"}) {
        expect_near("an ankle is at its height over the top", player.skeleton.at(foot).z(), 502 + ANKLE_HEIGHT, 1);
    }
    ok(clamber_recording_save(player.recording, recording_path));
}

void use_the_parts_alone() {
    BulletWorld world;
    add_block(world, {-500, -500, -100}, {500, 500, 0});
    add_block(world, {40, -200, 0}, {400, 200, 150});
    const ClamberWorld callbacks = world.callbacks();
    auto config = unreal_config();

    Memory<ClamberClimber> climber(clamber_climber_size());
    ok(clamber_climber_init(climber.get(), climber.size(), config.get()));
    auto orders = sized<ClamberClimberInput>();
    orders.body = {{{0, 0, 92}, {}}, 30, 180, {0, 0, 1}, {}, {}, 1};
    orders.wanted_velocity = {400, 0, 0};
    auto climbed = sized<ClamberClimberOutput>();
    for (int frame = 0; frame < 120 && climbed.control != CLAMBER_CONTROL_HAND_BACK; frame++) {
        ok(clamber_climber_update(climber.get(), &callbacks, &orders, DT, &climbed));
    }
    expect_near("the climber alone mantles", climbed.root.position.z, 150, 0.5);

    Memory<ClamberTurn> turn(clamber_turn_size());
    ok(clamber_turn_init(turn.get(), turn.size(), config.get(), {1, 0, 0}));
    auto steering = sized<ClamberTurnInput>();
    steering.movement = {0, 1, 0};
    auto turned = sized<ClamberTurnOutput>();
    ok(clamber_turn_update(turn.get(), &callbacks, &steering, DT, &turned));
    expect_near("a turn to +Y is to the right, at 800 degrees a second", turned.turn.yaw_rate, btRadians(800), 0.01);

    auto limb = sized<ClamberTwoBoneInput>();
    limb.mid = {30, 0, -40};
    limb.end = {0, 0, -80};
    limb.target = {0, 0, -60};
    auto bent = sized<ClamberTwoBoneOutput>();
    ok(clamber_two_bone_solve(&limb, &bent));
    expect_near("bones of 50 over a span of 60 put the knee 40 out", bent.mid.x, 40, 0.01);

    ClamberTwoBoneInput limbs[4] = {limb, limb, limb, limb};
    ClamberTwoBoneOutput all_bent[4] = {bent, bent, bent, bent};
    limbs[3].target = {0, 0, -28};
    ok(clamber_two_bone_solve_together(limbs, all_bent));
    expect_near("over a span of 28 it is 48 out", all_bent[3].mid.x, 48, 0.01);
}

} // namespace

int main(int count, char **arguments) {
    expect(count == 2, "give a path for the recording");
    pass_the_conformance_kit();
    walk_climb_and_top_out(arguments[1]);
    use_the_parts_alone();
    meet_dynamic_bodies();
    std::puts("Bullet: stairs, wall, corner, top-out and momentum are right.");
}
