#include "jolt_scene.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/RegisterTypes.h>

using namespace JPH;

namespace {

constexpr uint32_t MAX_BODIES = 4096;

BodyCreationSettings fixed(const Shape *shape, ClamberPose pose) {
    return {shape, to_jolt(pose.position), to_jolt(pose.rotation), EMotionType::Static, JoltScene::Solid};
}

} // namespace

JoltScene::Library::Library() {
    if (Factory::sInstance) return;
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory();
    RegisterTypes();
}

JoltScene::JoltScene() { system.Init(MAX_BODIES, 0, MAX_BODIES, MAX_BODIES, broad_layers, any_broad_layer, any_pair); }

// With no convex radius its edges are as sharp as they are drawn.
BodyCreationSettings JoltScene::box(ClamberVec3 half_extents, ClamberPose pose) {
    return fixed(new BoxShape(to_jolt(half_extents), 0), pose);
}

BodyCreationSettings JoltScene::mesh(const float *vertices, const uint32_t *triangles, uint32_t count, ClamberPose pose) {
    const auto corner = [&](size_t index) {
        const float *vertex = vertices + 3 * size_t(triangles[index]);
        return Float3(vertex[0], vertex[1], vertex[2]);
    };
    TriangleList list;
    for (size_t first = 0; first < 3 * size_t(count); first += 3) {
        list.emplace_back(corner(first), corner(first + 1), corner(first + 2));
    }
    return fixed(MeshShapeSettings(list).Create().Get(), pose);
}

BodyID JoltScene::add(const BodyCreationSettings &body) {
    return system.GetBodyInterface().CreateAndAddBody(body, EActivation::DontActivate);
}
