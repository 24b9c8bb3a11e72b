// A minimal Jolt world, in place of a game's own, for the conformance kit and the benchmark.
#pragma once

#include "jolt_adapter.h"

#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>

class JoltScene {
  public:
    enum Layer : JPH::ObjectLayer { Solid, Characters, LayerCount };

    JoltScene();
    // Each gives a body that is not yet in the world.
    static JPH::BodyCreationSettings box(ClamberVec3 half_extents, ClamberPose pose);
    static JPH::BodyCreationSettings mesh(const float *vertices, const uint32_t *triangles, uint32_t count,
                                          ClamberPose pose);
    JPH::BodyID add(const JPH::BodyCreationSettings &body);

  private:
    struct Library {
        Library();
    } library;
    JPH::BroadPhaseLayerInterfaceTable broad_layers{LayerCount, 1};
    JPH::ObjectVsBroadPhaseLayerFilter any_broad_layer;
    JPH::ObjectLayerPairFilter any_pair;

  public:
    JPH::PhysicsSystem system;
    JPH::SpecifiedObjectLayerFilter solid{Solid};
    JoltAdapter adapter{system, solid};
};
