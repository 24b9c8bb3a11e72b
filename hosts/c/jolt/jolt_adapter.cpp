#include "jolt_adapter.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

using namespace JPH;

namespace {

// Jolt's capsule needs a length, so a sphere is given this many radii of one.
constexpr float SHORTEST_CAPSULE = 1e-5f;

struct NoSensors : BodyFilter {
    bool ShouldCollideLocked(const Body &body) const override { return !body.IsSensor(); }
};

} // namespace

const Body *JoltAdapter::body(uint64_t id) const {
    if (id >= BodyID::cInvalidBodyID || (id & BodyID::cBroadPhaseBit)) return nullptr;
    return system.GetBodyLockInterfaceNoLock().TryGetBody(BodyID(uint32_t(id)));
}

void JoltAdapter::describe(BodyID id, Vec3Arg point, Vec3Arg normal, ClamberHit &hit) const {
    hit.point = vector(point);
    hit.normal = vector(normal);
    hit.surface = id.GetIndexAndSequenceNumber();
    hit.forbids = uint32_t(body(hit.surface)->GetUserData());
}

uint32_t JoltAdapter::cast_ray(const ClamberCast &cast, ClamberHit &hit) const {
    const Vec3 direction = vector(cast.direction);
    const RRayCast ray(vector(cast.a), direction * cast.max_distance);
    RayCastSettings settings;
    settings.mBackFaceModeTriangles = EBackFaceMode::CollideWithBackFaces;
    settings.mTreatConvexAsSolid = false;
    ClosestHitCollisionCollector<CastRayCollector> nearest;
    system.GetNarrowPhaseQueryNoLock().CastRay(ray, settings, nearest, {}, layers, NoSensors());
    if (!nearest.HadHit()) return CLAMBER_ANSWER_CLEAR;

    const RayCastResult &found = nearest.mHit;
    const Vec3 point = ray.GetPointOnRay(found.mFraction);
    const Body &met = *body(found.mBodyID.GetIndexAndSequenceNumber());
    const Vec3 front = met.GetWorldSpaceSurfaceNormal(found.mSubShapeID2, point);
    describe(found.mBodyID, point, front.Dot(direction) > 0 ? -front : front, hit);
    hit.distance = found.mFraction * cast.max_distance;
    return CLAMBER_ANSWER_HIT;
}

uint32_t JoltAdapter::sweep_capsule(const ClamberCast &cast, ClamberHit &hit) const {
    const Vec3 axis = vector(cast.b) - vector(cast.a), center = vector(cast.a) + 0.5f * axis;
    const Vec3 direction = vector(cast.direction);
    const float shortest = SHORTEST_CAPSULE * cast.radius, half_length = 0.5f * axis.Length();
    CapsuleShape capsule(max(half_length, shortest), cast.radius);
    capsule.SetEmbedded();
    const Quat lie = half_length > shortest ? Quat::sFromTo(Vec3::sAxisY(), axis) : Quat::sIdentity();
    const RMat44 start = RMat44::sRotationTranslation(lie, center);
    const NarrowPhaseQuery &query = system.GetNarrowPhaseQueryNoLock();

    // Points come back relative to `center`, and the penetration axis points into the surface.
    const auto answer = [&](const CollideShapeResult &found, float distance, uint32_t kind) {
        describe(found.mBodyID2, center + found.mContactPointOn2, -found.mPenetrationAxis.NormalizedOr(direction), hit);
        hit.distance = distance;
        return kind;
    };
    if (cast.max_distance == 0) {
        CollideShapeSettings settings;
        settings.mBackFaceMode = EBackFaceMode::CollideWithBackFaces;
        settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
        ClosestHitCollisionCollector<CollideShapeCollector> deepest;
        query.CollideShape(&capsule, Vec3::sOne(), start, settings, center, deepest, {}, layers, NoSensors());
        if (!deepest.HadHit() || deepest.mHit.mPenetrationDepth <= 0) return CLAMBER_ANSWER_CLEAR;
        return answer(deepest.mHit, deepest.mHit.mPenetrationDepth, CLAMBER_ANSWER_OVERLAP);
    }

    // With back faces and the deepest point, one cast also reports what it starts in.
    ShapeCastSettings settings;
    settings.SetBackFaceMode(EBackFaceMode::CollideWithBackFaces);
    settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
    settings.mUseShrunkenShapeAndConvexRadius = settings.mReturnDeepestPoint = true;
    const RShapeCast sweep(&capsule, Vec3::sOne(), start, direction * cast.max_distance);
    ClosestHitCollisionCollector<CastShapeCollector> nearest;
    query.CastShape(sweep, settings, center, nearest, {}, layers, NoSensors());
    if (!nearest.HadHit()) return CLAMBER_ANSWER_CLEAR;
    const ShapeCastResult &found = nearest.mHit;
    if (found.mFraction == 0 && found.mPenetrationDepth > 0) {
        return answer(found, found.mPenetrationDepth, CLAMBER_ANSWER_OVERLAP);
    }
    return answer(found, found.mFraction * cast.max_distance, CLAMBER_ANSWER_HIT);
}

uint32_t JoltAdapter::surface(uint64_t id, ClamberSurface &surface) const {
    const Body *found = body(id);
    if (!found || !found->IsInBroadPhase()) return 0;
    const Quat turn = found->GetRotation();
    surface.pose = {vector(found->GetPosition()), {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()}};
    // Jolt's own linear velocity is that of the centre of mass.
    surface.linear_velocity = vector(found->GetPointVelocity(found->GetPosition()));
    surface.angular_velocity = vector(found->GetAngularVelocity());
    return 1;
}

uint32_t JoltAdapter::moving_surfaces(Vec3Arg center, float radius, uint64_t *ids, uint32_t capacity) const {
    struct Lister : CollideShapeBodyCollector {
        const JoltAdapter *adapter = nullptr;
        uint64_t *ids = nullptr;
        uint32_t capacity = 0, count = 0;

        void AddHit(const BodyID &id) override {
            const Body &found = *adapter->body(id.GetIndexAndSequenceNumber());
            const bool moves = found.GetLinearVelocity() != Vec3::sZero() || found.GetAngularVelocity() != Vec3::sZero();
            if (moves && !found.IsSensor() && count < capacity) ids[count++] = id.GetIndexAndSequenceNumber();
        }
    } lister;
    if (system.GetNumActiveBodies(EBodyType::RigidBody) == 0) return 0;
    lister.adapter = this;
    lister.ids = ids;
    lister.capacity = capacity;
    system.GetBroadPhaseQuery().CollideSphere(center, radius, lister, {}, layers);
    return lister.count;
}

ClamberWorld JoltAdapter::callbacks() {
    ClamberWorld callbacks{};
    callbacks.size = sizeof callbacks;
    callbacks.user = this;
    callbacks.cast_ray = [](void *user, const ClamberCast *cast, ClamberHit *hit) {
        return static_cast<JoltAdapter *>(user)->cast_ray(*cast, *hit);
    };
    callbacks.sweep_capsule = [](void *user, const ClamberCast *cast, ClamberHit *hit) {
        return static_cast<JoltAdapter *>(user)->sweep_capsule(*cast, *hit);
    };
    callbacks.surface = [](void *user, uint64_t id, ClamberSurface *surface) {
        return static_cast<JoltAdapter *>(user)->surface(id, *surface);
    };
    callbacks.friction = [](void *user, uint64_t id, uint32_t) {
        const Body *found = static_cast<JoltAdapter *>(user)->body(id);
        return found ? found->GetFriction() / USUAL_FRICTION : 1.0f;
    };
    callbacks.moving_surfaces = [](void *user, const ClamberVec3 *center, float radius, uint64_t *ids, uint32_t room) {
        return static_cast<JoltAdapter *>(user)->moving_surfaces(vector(*center), radius, ids, room);
    };
    return callbacks;
}
