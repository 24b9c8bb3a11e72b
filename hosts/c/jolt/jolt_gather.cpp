// Jolt's shapes as clamber's solids. Copy it with jolt_adapter.cpp.
#include "jolt_adapter.h"

#include <Jolt/Core/HashCombine.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

using namespace JPH;

namespace {

struct Mesh {
    const Shape &shape;
    Vec3 scale;
};

void list_triangles(const void *given, const ClamberBounds *bounds, ClamberTakeTriangles take, void *context) {
    constexpr int BATCH = Shape::cGetTrianglesMinTrianglesRequested;
    const Mesh &mesh = *static_cast<const Mesh *>(given);
    Shape::GetTrianglesContext walk;
    mesh.shape.GetTrianglesStart(walk, AABox(to_jolt(bounds->min), to_jolt(bounds->max)), Vec3::sZero(), Quat::sIdentity(), mesh.scale);
    static_assert(sizeof(Float3) == sizeof(ClamberVec3));
    Float3 corners[3 * BATCH];
    while (const int count = mesh.shape.GetTrianglesNext(walk, BATCH, corners)) {
        if (!take(context, reinterpret_cast<const ClamberVec3 *>(corners), uint32_t(count))) return;
    }
}

// A MeshShape never changes. Hashing its bounds distinguishes it from a later mesh at the same address.
uint64_t revision_of(const Mesh &mesh) {
    const AABox bounds = mesh.shape.GetLocalBounds();
    uint64_t revision = reinterpret_cast<uintptr_t>(&mesh.shape);
    for (const Vec3 part : {mesh.scale, bounds.mMin, bounds.mMax}) {
        const UVec4 bits = part.ReinterpretAsInt();
        revision = Hash64(revision ^ (uint64_t(bits.GetX()) << 32 | bits.GetY())) + bits.GetZ();
    }
    return revision | 1;
}

// Reports a body's leaf shapes as solids.
struct Leaves : TransformedShapeCollector {
    ClamberSolid solid{};
    RVec3 origin;
    ClamberTakeSolid take = nullptr;
    void *context = nullptr;

    void AddHit(const TransformedShape &leaf) override {
        add(*leaf.mShape, leaf.mShapePositionCOM, leaf.mShapeRotation, leaf.GetShapeScale());
    }

    void add(const Shape &shape, RVec3Arg center, QuatArg turn, Vec3Arg scale) {
        const Vec3 position = Vec3(center - origin), size = scale.Abs();
        const Mesh mesh{shape, scale};
        solid.pose = {to_clamber(position), {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()}};
        switch (shape.GetSubType()) {
        case EShapeSubType::Box:
            solid.shape = CLAMBER_SHAPE_BOX;
            solid.half_extents = to_clamber(static_cast<const BoxShape &>(shape).GetHalfExtent() * size);
            break;
        case EShapeSubType::Sphere:
            solid.shape = CLAMBER_SHAPE_CAPSULE;
            solid.half_extents = {0, 0, 0};
            solid.radius = static_cast<const SphereShape &>(shape).GetRadius() * size.GetX();
            break;
        case EShapeSubType::Capsule:
            solid.shape = CLAMBER_SHAPE_CAPSULE;
            solid.half_extents = {0, static_cast<const CapsuleShape &>(shape).GetHalfHeightOfCylinder() * size.GetX(), 0};
            solid.radius = static_cast<const CapsuleShape &>(shape).GetRadius() * size.GetX();
            break;
        case EShapeSubType::Mesh:
        case EShapeSubType::HeightField:
            solid.shape = CLAMBER_SHAPE_MESH;
            // A height field is never cached, as a call to SetHeights can't be detected.
            solid.revision = shape.GetSubType() == EShapeSubType::Mesh ? revision_of(mesh) : 0;
            solid.mesh = &mesh;
            solid.triangles = list_triangles;
            break;
        default:
            const AABox bounds = shape.GetWorldSpaceBounds(Mat44::sRotationTranslation(turn, position), scale);
            solid.shape = CLAMBER_SHAPE_OTHER;
            solid.bounds = {to_clamber(bounds.mMin), to_clamber(bounds.mMax)};
        }
        take(context, &solid);
    }
};

} // namespace

void JoltAdapter::gather(const ClamberBounds &bounds, ClamberTakeSolid take, void *context) const {
    struct Bodies : CollideShapeBodyCollector {
        const JoltAdapter *adapter = nullptr;
        AABox box;
        Leaves leaves;

        void AddHit(const BodyID &id) override {
            const Body *body = adapter->solid_body(id.GetIndexAndSequenceNumber());
            if (!body) return;
            const JoltMarks marked = adapter->marks_of(*body);
            leaves.solid.surface = id.GetIndexAndSequenceNumber();
            leaves.solid.forbids = marked.forbids;
            leaves.solid.tag = marked.tag;
            leaves.solid.hidden_from = marked.carries ? 0 : 1u << CLAMBER_PURPOSE_CAMERA;
            const Shape &shape = *body->GetShape();
            if (shape.GetType() == EShapeType::Compound || shape.GetType() == EShapeType::Decorated) {
                body->GetTransformedShape().CollectTransformedShapes(box, leaves);
            } else {
                leaves.add(shape, body->GetCenterOfMassPosition(), body->GetRotation(), Vec3::sOne());
            }
        }
    } bodies;
    bodies.adapter = this;
    // The broad phase has single precision in every build, so the box is rounded outward.
    bodies.box = AABox(origin + to_jolt(bounds.min), origin + to_jolt(bounds.max));
    bodies.leaves.solid.size = sizeof(ClamberSolid);
    bodies.leaves.origin = origin;
    bodies.leaves.take = take;
    bodies.leaves.context = context;
    system.GetBroadPhaseQuery().CollideAABox(bodies.box, bodies, {}, layers);
}
