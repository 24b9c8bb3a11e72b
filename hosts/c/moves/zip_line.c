// A game's own move in C: a zip line that drops the character in a lake. The world is the lake, and a wall across it.
#include "clamber.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const float DT = 1.0f / 60, WALL_Z = -12, HAND_HEIGHT = 1.1f, GRAB_RANGE = 0.6f, PULL_IN = 2.5f;

// a + b * scale
static ClamberVec3 add(ClamberVec3 a, ClamberVec3 b, float scale) {
    return (ClamberVec3){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static float dot(ClamberVec3 a, ClamberVec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// The state: one point and then one direction, which the library moves with the held surface, and then the rest.
typedef struct Cable {
    ClamberVec3 start, along;
    uint32_t steps;
} Cable;

static ClamberVec3 hands_of(const ClamberBody *body) { return add(body->pose.position, body->up, HAND_HEIGHT); }

static ClamberVec3 grip_on(const Cable *cable, const ClamberBody *body) {
    return add(cable->start, cable->along, dot(add(hands_of(body), cable->start, -1), cable->along));
}

static uint32_t propose(void *user, void *state, const ClamberSituation *now, ClamberMoveAnswer *answer) {
    Cable *cable = memcpy(state, user, sizeof(Cable));
    ClamberVec3 offset = add(grip_on(cable, &now->body), hands_of(&now->body), -1);
    answer->holds_surface = 1;
    return now->grab && dot(offset, offset) < GRAB_RANGE * GRAB_RANGE ? CLAMBER_REFUSAL_NONE : CLAMBER_REFUSAL_NOT_WANTED;
}

static uint32_t step(void *user, void *state, const ClamberSituation *now, ClamberMoveAnswer *answer) {
    Cable *cable = state;
    ClamberVec3 own = add(now->body.velocity, now->body.carried_velocity, -1);
    ClamberVec3 offset = add(grip_on(cable, &now->body), hands_of(&now->body), -1);
    (void)user;
    cable->steps++;
    answer->velocity = add(answer->velocity, cable->along, dot(add(own, now->gravity, now->dt), cable->along));
    answer->correction = add(answer->correction, offset, fminf(1, PULL_IN * now->dt / sqrtf(dot(offset, offset))));
    answer->facing = cable->along;
    answer->stops = 1;
    return CLAMBER_NEXT_CONTINUE;
}

static void holds(void *user, const void *state, const ClamberBody *body, ClamberHolds *holds) {
    (void)user;
    holds->left_hand = holds->right_hand = (ClamberContact){grip_on(state, body), body->up};
}

static uint32_t cast(void *user, const ClamberCast *cast, ClamberHit *hit) {
    ClamberVec3 end = cast->a.z < cast->b.z ? cast->a : cast->b;
    float gap = end.z - cast->radius - WALL_Z;
    (void)user;
    hit->normal.z = 1;
    hit->forbids = CLAMBER_FORBID_CLIMB | CLAMBER_FORBID_HANG;
    hit->distance = gap < 0 ? -gap : gap / -cast->direction.z;
    if (gap < 0) return cast->radius > 0 ? CLAMBER_ANSWER_OVERLAP : CLAMBER_ANSWER_CLEAR;
    if (cast->direction.z >= 0 || hit->distance > cast->max_distance) return CLAMBER_ANSWER_CLEAR;
    hit->point = add(add(end, cast->direction, hit->distance), hit->normal, -cast->radius);
    return CLAMBER_ANSWER_HIT;
}

static uint32_t water(void *user, const ClamberVec3 *point, const ClamberVec3 *up, ClamberWater *water) {
    (void)user;
    water->depth = -point->y / up->y;
    return point->y < 0;
}

static void check(ClamberStatus status) {
    if (status == CLAMBER_STATUS_OK) return;
    fprintf(stderr, "%s\n", clamber_last_error());
    exit(1);
}

static void expect_near(const char *what, float value, float expected, float tolerance) {
    if (fabsf(value - expected) <= tolerance) return;
    fprintf(stderr, "%s: %f is not %f\n", what, value, expected);
    exit(1);
}

static const ClamberWorld world = {.size = sizeof world, .cast_ray = cast, .sweep_capsule = cast, .water = water};

static ClamberCharacterOutput play(ClamberCharacter *character, const ClamberCharacterInput *input, int frames) {
    ClamberCharacterOutput output = {.size = sizeof output};
    while (frames--) check(clamber_character_update(character, &world, input, DT, &output));
    return output;
}

// The left hand's IK target, from a figure.
static ClamberVec3 left_hand(const ClamberConfig *config, ClamberCharacterOutput output) {
    ClamberFigure *figure = malloc(clamber_figure_size());
    ClamberFigureInput input = {.size = sizeof input};
    ClamberFigureOutput posed = {.size = sizeof posed};
    ClamberBone bones[CLAMBER_JOINT_COUNT];
    for (int joint = 0; joint < CLAMBER_JOINT_COUNT; joint++) bones[joint].size = sizeof *bones;
    check(clamber_figure_init_human(figure, clamber_figure_size(), config));
    check(clamber_figure_follow_character(&input, &output));
    check(clamber_figure_update(figure, &world, &input, DT, &posed, bones, NULL));
    free(figure);
    return posed.limbs.left_hand.position;
}

int main(void) {
    Cable line = {{0, 8, 0}, {0, -0.28f, -0.96f}, 0}, state = {0};
    ClamberCustomMove zip = {.size = sizeof zip, .user = &line, .state = &state, .state_size = sizeof state,
                             .point_count = 1, .vector_count = 1, .propose = propose, .step = step, .holds = holds};
    ClamberCharacterInput input = {.size = sizeof input, .climb.grab = 1, .moves = &zip, .move_count = 1};
    uint32_t size = clamber_character_size();
    ClamberConfig *config = malloc(clamber_config_size());
    ClamberCharacter *character = malloc(size), *saved = malloc(size);
    check(clamber_config_init(config, clamber_config_size(), CLAMBER_AXES_Y_UP, 1));
    check(clamber_character_init(character, size, config, (ClamberVec3){0, 6, 0}));

    ClamberCharacterOutput early = play(character, &input, 30);
    Cable saved_state = state;
    memcpy(saved, character, size);
    ClamberCharacterOutput late = play(character, &input, 60);
    ClamberVec3 hand = left_hand(config, late);
    expect_near("it is on the line", (float)late.climb.custom, 0, 0);
    expect_near("it gains g sin(slope)", dot(add(late.body.velocity, early.body.velocity, -1), line.along), 5.6f, 0.01f);
    expect_near("a hand is on the cable", hand.y, 8 + hand.z * 0.28f / 0.96f, 0.01f);
    expect_near("it stops at the wall", play(character, &input, 120).root.position.z, WALL_Z + 0.32f, 0.005f);

    state = saved_state;
    memcpy(character, saved, size);
    expect_near("it rolls back", play(character, &input, 60).root.position.z, late.root.position.z, 0);
    expect_near("its state rolls back", (float)state.steps, 89, 0);

    check(clamber_character_shift_origin(character, (ClamberVec3){5, 0, 0}));
    expect_near("it follows the origin", left_hand(config, play(character, &input, 5)).x, 5, 1e-4f);
    input.climb.grab = 0;
    input.climb.let_go = 1;
    expect_near("it lets go with its speed", play(character, &input, 1).speed, late.speed + 0.96f * 5.6f * 5 * DT, 0.01f);
    input.climb.let_go = 0;
    late = play(character, &input, 600);
    expect_near("it swims", (float)late.mode, CLAMBER_MODE_SWIM, 0);
    expect_near("it floats", late.climb.water_depth, 0.78f * 1.8f, 0.005f);

    free(config), free(character), free(saved);
    puts("C: the zip line and the lake are right.");
}
