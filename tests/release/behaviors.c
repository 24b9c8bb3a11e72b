// Passes an array of the release's `ClamberBehavior`, the one growable struct that neither of its hosts uses.
#include <clamber.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t nothing(void *user, const ClamberCast *cast, ClamberHit *hit) {
    (void)user, (void)cast, (void)hit;
    return CLAMBER_ANSWER_CLEAR;
}

int main(void) {
    ClamberConfig *config = malloc(clamber_config_size());
    ClamberCharacter *character = malloc(clamber_character_size());
    ClamberWorld world = {.size = sizeof world, .cast_ray = nothing, .sweep_capsule = nothing};
    ClamberBehavior behaviors[] = {
        {.size = sizeof *behaviors, .trigger = 0, .duration = 1},
        {.size = sizeof *behaviors, .trigger = 1, .duration = 1},
    };
    ClamberCharacterInput input = {
        .size = sizeof input, .behaviors = behaviors, .behavior_count = 2, .triggers = 1 << 1};
    ClamberCharacterOutput output = {.size = sizeof output};

    if (clamber_config_init(config, clamber_config_size(), CLAMBER_AXES_Y_UP, 1) ||
        clamber_character_init(character, clamber_character_size(), config, (ClamberVec3){0, 0, 0}) ||
        clamber_character_update(character, &world, &input, 1.0f / 60, &output)) {
        puts(clamber_last_error());
        return 1;
    }
    printf("Triggered behaviour 1, and %d began.\n", output.behavior);
    return output.behavior != 1;
}
