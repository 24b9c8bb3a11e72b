#include "jolt_adapter.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

#include <algorithm>

using namespace JPH;

namespace {

// Jolt's capsule needs a length, so a sphere gets this half-height, in radii.
constexpr float SHORTEST_CAPSULE = 1e-5f;

// A body with every translation axis locked has infinite mass, and so counts as immovable.
bool is_dynamic(const Body &body) { return body.IsDynamic() && body.GetMotionProperties()->GetInverseMass() > 0; }
float mass_of(const Body &body) { return 1 / body.GetMotionProperties()->GetInverseMass(); }
bool is_moving(const Body &body) {
    return body.GetLinearVelocity() != Vec3::sZero() || body.GetAngularVelocity() != Vec3::sZero();
}

struct Blocking : BodyFilter {
    BodyID own_body;
    const ClamberCast *cast;
    std::function<bool(const Body &)> is_hidden;

    explicit Blocking(BodyID own, const ClamberCast *sweep = nullptr) : own_body(own), cast(sweep) {}
    bool ShouldCollideLocked(const Body &body) const override {
        if (!body.IsRigidBody() || body.IsSensor() || body.GetID() == own_body) return false;
        if (is_hidden && is_hidden(body)) return false;
        if (cast && cast->is_for_one_surface) return body.GetID().GetIndexAndSequenceNumber() == cast->only_surface;
        return !cast || !is_dynamic(body) || mass_of(body) > cast->ignored_mass;
    }
};

const Body &body_met(const PhysicsSystem &system, BodyID id) {
    return *system.GetBodyLockInterfaceNoLock().TryGetBody(id);
}

} // namespace

// Null once the body is gone or no longer blocks, so that a character lets go of it.
const Body *JoltAdapter::solid_body(uint64_t id) const {
    if (id >= BodyID::cInvalidBodyID || (id & BodyID::cBroadPhaseBit)) return nullptr;
    const Body *body = system.GetBodyLockInterfaceNoLock().TryGetBody(BodyID(uint32_t(id)));
    if (!body || !body->IsInBroadPhase() || !layers.ShouldCollide(body->GetObjectLayer())) return nullptr;
    return Blocking(own_body).ShouldCollideLocked(*body) ? body : nullptr;
}

bool JoltAdapter::is_character(uint64_t id) const {
    const auto is_it = [id](const ClamberNeighbor &character) { return character.surface == id; };
    return characters && std::any_of(characters->begin(), characters->end(), is_it);
}

// Without the game's `marks` hook, another character can't be climbed and does not carry.
JoltMarks JoltAdapter::marks_of(const Body &body) const {
    if (marks) return marks(body);
    JoltMarks unmarked;
    unmarked.carries = !is_character(body.GetID().GetIndexAndSequenceNumber());
    unmarked.forbids = unmarked.carries ? 0 : CLAMBER_FORBID_CLIMB | CLAMBER_FORBID_HANG | CLAMBER_FORBID_MANTLE;
    return unmarked;
}

// The camera looks through other characters, as it does in `gather`.
std::function<bool(const Body &)> JoltAdapter::hidden_from(const ClamberCast &cast) const {
    if (cast.purpose != CLAMBER_PURPOSE_CAMERA) return nullptr;
    return [this](const Body &body) { return !marks_of(body).carries; };
}

uint32_t JoltAdapter::neighbors(ClamberVec3 center, float radius, ClamberNeighbor *found, uint32_t capacity) const {
    uint32_t count = 0;
    for (size_t index = 0; characters && index < characters->size() && count < capacity; index++) {
        const ClamberNeighbor &other = (*characters)[index];
        const bool is_near = (to_jolt(other.center) - to_jolt(center)).Length() <= radius + other.height / 2;
        if (is_near && solid_body(other.surface)) found[count++] = other;
    }
    return count;
}

void JoltAdapter::describe(const Body &body, RVec3Arg point, Vec3Arg normal, ClamberHit &hit) const {
    const JoltMarks marked = marks_of(body);
    hit.point = to_clamber(Vec3(point - origin));
    hit.normal = to_clamber(normal);
    hit.surface = body.GetID().GetIndexAndSequenceNumber();
    hit.forbids = marked.forbids;
    hit.tag = marked.tag;
}

uint32_t JoltAdapter::cast_ray(const ClamberCast &cast, ClamberHit &hit) const {
    const Vec3 direction = to_jolt(cast.direction);
    const RRayCast ray(origin + to_jolt(cast.a), direction * cast.max_distance);
    RayCastSettings settings;
    settings.mBackFaceModeTriangles = EBackFaceMode::CollideWithBackFaces;
    settings.mTreatConvexAsSolid = false;
    ClosestHitCollisionCollector<CastRayCollector> nearest;
    Blocking blocking(own_body);
    blocking.is_hidden = hidden_from(cast);
    system.GetNarrowPhaseQueryNoLock().CastRay(ray, settings, nearest, {}, layers, blocking);
    if (!nearest.HadHit()) return CLAMBER_ANSWER_CLEAR;

    const RayCastResult &found = nearest.mHit;
    const RVec3 point = ray.GetPointOnRay(found.mFraction);
    const Body &met = body_met(system, found.mBodyID);
    const Vec3 front = met.GetWorldSpaceSurfaceNormal(found.mSubShapeID2, point);
    describe(met, point, front.Dot(direction) > 0 ? -front : front, hit);
    hit.distance = found.mFraction * cast.max_distance;
    return CLAMBER_ANSWER_HIT;
}

uint32_t JoltAdapter::sweep_capsule(const ClamberCast &cast, ClamberHit &hit) const {
    const Vec3 axis = to_jolt(cast.b) - to_jolt(cast.a);
    const RVec3 center = origin + (to_jolt(cast.a) + 0.5f * axis);
    const Vec3 direction = to_jolt(cast.direction);
    const float shortest = SHORTEST_CAPSULE * cast.radius, half_length = 0.5f * axis.Length();
    CapsuleShape capsule(max(half_length, shortest), cast.radius);
    capsule.SetEmbedded();
    const Quat lie = half_length > shortest ? Quat::sFromTo(Vec3::sAxisY(), axis) : Quat::sIdentity();
    const RMat44 start = RMat44::sRotationTranslation(lie, center);
    const NarrowPhaseQuery &query = system.GetNarrowPhaseQueryNoLock();
    Blocking blocking(own_body, &cast);
    blocking.is_hidden = hidden_from(cast);

    // Points come back relative to `center`, and the penetration axis points into the surface.
    const auto answer = [&](const CollideShapeResult &found, float distance, uint32_t kind) {
        const Vec3 normal = -found.mPenetrationAxis.NormalizedOr(direction);
        describe(body_met(system, found.mBodyID2), center + found.mContactPointOn2, normal, hit);
        hit.distance = distance;
        return kind;
    };
    if (cast.max_distance == 0) {
        CollideShapeSettings settings;
        settings.mBackFaceMode = EBackFaceMode::CollideWithBackFaces;
        settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
        ClosestHitCollisionCollector<CollideShapeCollector> deepest;
        query.CollideShape(&capsule, Vec3::sOne(), start, settings, center, deepest, {}, layers, blocking);
        if (!deepest.HadHit() || deepest.mHit.mPenetrationDepth <= 0) return CLAMBER_ANSWER_CLEAR;
        return answer(deepest.mHit, deepest.mHit.mPenetrationDepth, CLAMBER_ANSWER_OVERLAP);
    }

    // With back faces and mReturnDeepestPoint, the one cast also reports initial overlaps.
    ShapeCastSettings settings;
    settings.SetBackFaceMode(EBackFaceMode::CollideWithBackFaces);
    settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
    settings.mUseShrunkenShapeAndConvexRadius = settings.mReturnDeepestPoint = true;
    const RShapeCast sweep(&capsule, Vec3::sOne(), start, direction * cast.max_distance);
    ClosestHitCollisionCollector<CastShapeCollector> nearest;
    query.CastShape(sweep, settings, center, nearest, {}, layers, blocking);
    if (!nearest.HadHit()) return CLAMBER_ANSWER_CLEAR;
    const ShapeCastResult &found = nearest.mHit;
    if (found.mFraction == 0 && found.mPenetrationDepth > 0) {
        return answer(found, found.mPenetrationDepth, CLAMBER_ANSWER_OVERLAP);
    }
    return answer(found, found.mFraction * cast.max_distance, CLAMBER_ANSWER_HIT);
}

uint32_t JoltAdapter::surface(uint64_t id, ClamberSurface &surface) const {
    const Body *found = solid_body(id);
    if (!found) return 0;
    const Quat turn = found->GetRotation();
    surface.pose = {to_clamber(Vec3(found->GetPosition() - origin)), {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()}};
    // Jolt's own linear velocity is that of the centre of mass.
    surface.linear_velocity = to_clamber(found->GetPointVelocity(found->GetPosition()));
    surface.angular_velocity = to_clamber(found->GetAngularVelocity());
    return 1;
}

float JoltAdapter::friction(uint64_t id) const {
    const Body *found = solid_body(id);
    return found ? marks_of(*found).friction.value_or(Clamp(found->GetFriction() / PLAIN_FRICTION, 0.0f, 1.0f)) : 1.0f;
}

uint32_t JoltAdapter::dynamic_body(uint64_t id, ClamberDynamicBody &body) const {
    const Body *found = solid_body(id);
    if (!found || !is_dynamic(*found)) return 0;
    const Mat44 inverse_inertia = found->GetInverseInertia();
    body.mass = mass_of(*found);
    body.center = to_clamber(Vec3(found->GetCenterOfMassPosition() - origin));
    body.inverse_inertia_x = to_clamber(inverse_inertia.GetColumn3(0));
    body.inverse_inertia_y = to_clamber(inverse_inertia.GetColumn3(1));
    body.inverse_inertia_z = to_clamber(inverse_inertia.GetColumn3(2));
    body.gravity = system.GetGravity().Length();
    return 1;
}

void JoltAdapter::apply_impulses(const ClamberCharacterOutput &output, BodyInterface &bodies) const {
    for (uint32_t index = 0; index < output.contact_count; index++) {
        const ClamberBodyContact &contact = output.contacts[index];
        const Body *found = solid_body(contact.surface);
        if (found && is_dynamic(*found) && to_jolt(contact.impulse) != Vec3::sZero()) {
            bodies.AddImpulse(found->GetID(), to_jolt(contact.impulse), origin + to_jolt(contact.point));
        }
    }
}

uint32_t JoltAdapter::list(bool (*is_wanted)(const Body &), ClamberVec3 center, float radius, uint64_t *ids,
                           uint32_t capacity) const {
    struct Lister : CollideShapeBodyCollector {
        const JoltAdapter *adapter = nullptr;
        bool (*is_wanted)(const Body &) = nullptr;
        uint64_t *ids = nullptr;
        uint32_t capacity = 0, count = 0;

        void AddHit(const BodyID &id) override {
            const Body *found = adapter->solid_body(id.GetIndexAndSequenceNumber());
            if (found && count < capacity && is_wanted(*found)) ids[count++] = id.GetIndexAndSequenceNumber();
        }
    } lister;
    lister.adapter = this;
    lister.is_wanted = is_wanted;
    lister.ids = ids;
    lister.capacity = capacity;
    // The broad phase has single precision in every build.
    system.GetBroadPhaseQuery().CollideSphere(Vec3(origin + to_jolt(center)), radius, lister, {}, layers);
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
    callbacks.gather = [](void *user, const ClamberBounds *bounds, ClamberTakeSolid take, void *context) {
        static_cast<JoltAdapter *>(user)->gather(*bounds, take, context);
    };
    callbacks.nearby = &nearby;
    callbacks.surface = [](void *user, uint64_t id, ClamberSurface *surface) {
        return static_cast<JoltAdapter *>(user)->surface(id, *surface);
    };
    callbacks.friction = [](void *user, uint64_t id, uint32_t) { return static_cast<JoltAdapter *>(user)->friction(id); };
    callbacks.moving_surfaces = [](void *user, const ClamberVec3 *center, float radius, uint64_t *ids, uint32_t room) {
        const auto *adapter = static_cast<JoltAdapter *>(user);
        const bool is_all_asleep = adapter->system.GetNumActiveBodies(EBodyType::RigidBody) == 0;
        return is_all_asleep ? 0 : adapter->list(is_moving, *center, radius, ids, room);
    };
    callbacks.dynamic_surfaces = [](void *user, const ClamberVec3 *center, float radius, uint64_t *ids, uint32_t room) {
        return static_cast<JoltAdapter *>(user)->list(is_dynamic, *center, radius, ids, room);
    };
    callbacks.dynamic_body = [](void *user, uint64_t id, ClamberDynamicBody *body) {
        return static_cast<JoltAdapter *>(user)->dynamic_body(id, *body);
    };
    if (characters) {
        callbacks.neighbors = [](void *user, const ClamberVec3 *center, float radius, ClamberNeighbor *found, uint32_t room) {
            return static_cast<JoltAdapter *>(user)->neighbors(*center, radius, found, room);
        };
    }
    callbacks.carries = [](void *user, uint64_t id) -> uint32_t {
        const auto *adapter = static_cast<JoltAdapter *>(user);
        const Body *found = adapter->solid_body(id);
        return !found || adapter->marks_of(*found).carries;
    };
    return callbacks;
}

JoltCharacterBodies::JoltCharacterBodies(PhysicsSystem &physics)
    : system(physics), listener(physics.GetContactListener() ? physics.GetContactListener() : &deaf) {
    system.SetContactListener(this);
}

JoltCharacterBodies::~JoltCharacterBodies() { system.SetContactListener(listener == &deaf ? nullptr : listener); }

bool JoltCharacterBodies::has(Body one, Body other) const {
    return std::any_of(bodies.begin(), bodies.end(), [&](BodyID id) { return id == one.GetID() || id == other.GetID(); });
}

ValidateResult JoltCharacterBodies::OnContactValidate(Body one, Body other, RVec3Arg base, const CollideShapeResult &found) {
    return listener->OnContactValidate(one, other, base, found);
}

void JoltCharacterBodies::OnContactAdded(Body one, Body other, const ContactManifold &manifold, ContactSettings &settings) {
    settings.mIsSensor |= has(one, other);
    listener->OnContactAdded(one, other, manifold, settings);
}

void JoltCharacterBodies::OnContactPersisted(Body one, Body other, const ContactManifold &manifold, ContactSettings &settings) {
    settings.mIsSensor |= has(one, other);
    listener->OnContactPersisted(one, other, manifold, settings);
}

void JoltCharacterBodies::OnContactRemoved(const SubShapeIDPair &pair) { listener->OnContactRemoved(pair); }
