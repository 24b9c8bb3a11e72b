// Runs a character at a house 4 m high. The world is two boxes, which the library casts against.
#include <clamber.h>

#include <stdio.h>
#include <stdlib.h>

static void gather(void *user, const ClamberBounds *bounds, ClamberTakeSolid take, void *context) {
    ClamberSolid floor = {.size = sizeof floor, .surface = 0, .pose.position = {0, -0.5f, 0}, .half_extents = {20, 0.5f, 20}};
    ClamberSolid house = {.size = sizeof house, .surface = 1, .pose.position = {0, 2, -7}, .half_extents = {3, 2, 5}};
    (void)user, (void)bounds;
    take(context, &floor);
    take(context, &house);
}

static void check(ClamberStatus status) {
    if (status == CLAMBER_STATUS_OK) return;
    fprintf(stderr, "%s\n", clamber_last_error());
    exit(1);
}

int main(void) {
    const ClamberWorld world = {.size = sizeof world, .gather = gather};
    const ClamberCharacterInput forward = {.size = sizeof forward, .movement.z = -1, .climb.wall_movement.y = 1};
    ClamberCharacterOutput output = {.size = sizeof output};
    ClamberConfig *config = malloc(clamber_config_size());
    ClamberCharacter *hero = malloc(clamber_character_size());
    check(clamber_config_init(config, clamber_config_size(), CLAMBER_AXES_Y_UP, 1));
    check(clamber_character_init(hero, clamber_character_size(), config, (ClamberVec3){0, 0, 0}));
    for (int frame = 0; frame < 240; frame++) check(clamber_character_update(hero, &world, &forward, 1.0f / 60, &output));
    printf("%s at height %.1f\n", output.mode == CLAMBER_MODE_GROUND ? "ground" : "not ground", output.root.position.y);
    free(hero), free(config);
}
