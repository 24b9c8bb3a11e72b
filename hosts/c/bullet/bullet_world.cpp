#include "bullet_world.h"

namespace {

void describe(const btCollisionObject *object, const btVector3 &point, const btVector3 &normal, ClamberHit &hit) {
    const auto *piece = static_cast<const BulletWorld::Piece *>(object->getUserPointer());
    hit.point = vector(point);
    hit.normal = vector(normal.normalized());
    hit.surface = piece->id;
    hit.forbids = piece->forbids;
}

// A query that hits only the solids that `cast` is for.
template <typename Callback> struct Filtered : Callback {
    const ClamberCast &cast;

    template <typename... Arguments>
    explicit Filtered(const ClamberCast &asked, Arguments... arguments) : Callback(arguments...), cast(asked) {}

    bool needsCollision(btBroadphaseProxy *proxy) const override {
        const auto *object = static_cast<const btCollisionObject *>(proxy->m_clientObject);
        const auto *piece = static_cast<const BulletWorld::Piece *>(object->getUserPointer());
        if (proxy->m_collisionFilterGroup != BulletWorld::Solid) return false;
        if (cast.is_for_one_surface) return piece->id == cast.only_surface;
        return !piece->is_dynamic() || float(piece->object.getMass()) > cast.ignored_mass;
    }
};

bool is_dynamic(const BulletWorld::Piece &piece) { return piece.is_dynamic(); }
bool is_moving(const BulletWorld::Piece &piece) {
    return !piece.object.getLinearVelocity().isZero() || !piece.object.getAngularVelocity().isZero();
}

struct DeepestContact : btCollisionWorld::ContactResultCallback {
    const btCollisionObject *capsule = nullptr;
    ClamberHit *hit = nullptr;

    btScalar addSingleResult(btManifoldPoint &contact, const btCollisionObjectWrapper *a, int, int,
                             const btCollisionObjectWrapper *b, int, int) override {
        if (-contact.getDistance() > hit->distance) {
            // Bullet may swap the pair.
            const bool is_first = a->getCollisionObject() == capsule;
            const btVector3 normal = is_first ? contact.m_normalWorldOnB : -contact.m_normalWorldOnB;
            describe((is_first ? b : a)->getCollisionObject(), contact.getPositionWorldOnB(), normal, *hit);
            hit->distance = float(-contact.getDistance());
        }
        return 0;
    }
};

} // namespace

BulletWorld::~BulletWorld() {
    while (!pieces.empty()) remove(pieces.begin()->first);
}

BulletWorld::Piece &BulletWorld::add_box(const btVector3 &half_extents, const btTransform &place, Group group) {
    auto piece = std::make_unique<Piece>();
    piece->shape = std::make_unique<btBoxShape>(half_extents);
    return add(std::move(piece), place, group);
}

BulletWorld::Piece &BulletWorld::add_dynamic_box(const btVector3 &half_extents, const btTransform &place, btScalar mass) {
    auto piece = std::make_unique<Piece>();
    piece->shape = std::make_unique<btBoxShape>(half_extents);
    btVector3 inertia;
    piece->shape->calculateLocalInertia(mass, inertia);
    piece->object.setMassProps(mass, inertia);
    return add(std::move(piece), place, Solid);
}

BulletWorld::Piece &BulletWorld::add_mesh(const std::vector<btVector3> &corners, const btTransform &place) {
    auto piece = std::make_unique<Piece>();
    for (size_t first = 0; first + 2 < corners.size(); first += 3) {
        piece->mesh.addTriangle(corners[first], corners[first + 1], corners[first + 2]);
    }
    piece->shape = std::make_unique<btBvhTriangleMeshShape>(&piece->mesh, true);
    return add(std::move(piece), place, Solid);
}

BulletWorld::Piece &BulletWorld::add(std::unique_ptr<Piece> piece, const btTransform &place, Group group) {
    piece->id = next_id++;
    piece->object.setCollisionShape(piece->shape.get());
    piece->object.setCenterOfMassTransform(place);
    piece->object.setUserPointer(piece.get());
    // A character's own collider would push things a second time, with infinite mass.
    const int flags = group == Solid ? 0 : btCollisionObject::CF_NO_CONTACT_RESPONSE;
    piece->object.setCollisionFlags(piece->object.getCollisionFlags() | flags);
    world.addRigidBody(&piece->object, group, btBroadphaseProxy::AllFilter);
    const uint64_t id = piece->id;
    return *(pieces[id] = std::move(piece));
}

void BulletWorld::move(uint64_t id, const btTransform &place) {
    piece(id).object.setWorldTransform(place);
    world.updateSingleAabb(&piece(id).object);
}

void BulletWorld::remove(uint64_t id) {
    world.removeRigidBody(&piece(id).object);
    pieces.erase(id);
}

void BulletWorld::step(btScalar dt) {
    world.stepSimulation(dt, 0);
    // Bullet updates its bounds before it moves bodies.
    world.updateAabbs();
}

void BulletWorld::apply_impulses(const ClamberCharacterOutput &output) {
    for (uint32_t index = 0; index < output.contact_count; index++) {
        const ClamberBodyContact &contact = output.contacts[index];
        if (pieces.count(contact.surface) == 0 || !piece(contact.surface).is_dynamic() || vector(contact.impulse).isZero()) continue;
        btRigidBody &body = piece(contact.surface).object;
        body.activate();
        body.applyImpulse(vector(contact.impulse), vector(contact.point) - body.getCenterOfMassPosition());
    }
}

uint32_t BulletWorld::cast_ray(const ClamberCast &cast, ClamberHit &hit) {
    const btVector3 from = vector(cast.a), to = from + vector(cast.direction) * cast.max_distance;
    Filtered<btCollisionWorld::ClosestRayResultCallback> result(cast, from, to);
    world.rayTest(from, to, result);
    if (!result.hasHit()) return CLAMBER_ANSWER_CLEAR;
    describe(result.m_collisionObject, result.m_hitPointWorld, result.m_hitNormalWorld, hit);
    hit.distance = float(result.m_closestHitFraction * cast.max_distance);
    return CLAMBER_ANSWER_HIT;
}

uint32_t BulletWorld::sweep_capsule(const ClamberCast &cast, ClamberHit &hit) {
    const btVector3 axis = vector(cast.b) - vector(cast.a), center = vector(cast.a) + axis / 2;
    btCapsuleShapeZ capsule(cast.radius, axis.length());
    const btQuaternion lie = axis.fuzzyZero() ? btQuaternion::getIdentity() : shortestArcQuat({0, 0, 1}, axis.normalized());
    const btTransform from(lie, center), to(lie, center + vector(cast.direction) * cast.max_distance);

    // Bullet's sweep does not report initial overlaps, so test for those first.
    btCollisionObject start;
    start.setCollisionShape(&capsule);
    start.setWorldTransform(from);
    Filtered<DeepestContact> deepest(cast);
    deepest.capsule = &start;
    deepest.hit = &hit;
    world.contactTest(&start, deepest);
    if (hit.distance > 0) return CLAMBER_ANSWER_OVERLAP;
    if (cast.max_distance == 0) return CLAMBER_ANSWER_CLEAR;

    Filtered<btCollisionWorld::ClosestConvexResultCallback> result(cast, from.getOrigin(), to.getOrigin());
    world.convexSweepTest(&capsule, from, to, result);
    if (!result.hasHit()) return CLAMBER_ANSWER_CLEAR;
    describe(result.m_hitCollisionObject, result.m_hitPointWorld, result.m_hitNormalWorld, hit);
    hit.distance = float(result.m_closestHitFraction * cast.max_distance);
    return CLAMBER_ANSWER_HIT;
}

uint32_t BulletWorld::surface(uint64_t id, ClamberSurface &surface) {
    if (pieces.count(id) == 0) return 0;
    surface.pose = pose(piece(id).object.getWorldTransform());
    surface.linear_velocity = vector(piece(id).object.getLinearVelocity());
    surface.angular_velocity = vector(piece(id).object.getAngularVelocity());
    return 1;
}

uint32_t BulletWorld::dynamic_body(uint64_t id, ClamberDynamicBody &body) {
    if (pieces.count(id) == 0 || !piece(id).is_dynamic()) return 0;
    const btRigidBody &object = piece(id).object;
    body.mass = float(object.getMass());
    body.center = vector(object.getCenterOfMassPosition());
    body.inverse_inertia_x = vector(object.getInvInertiaTensorWorld().getColumn(0));
    body.inverse_inertia_y = vector(object.getInvInertiaTensorWorld().getColumn(1));
    body.inverse_inertia_z = vector(object.getInvInertiaTensorWorld().getColumn(2));
    body.gravity = float(world.getGravity().length());
    return 1;
}

// A linear scan. A large world should query its broad phase.
uint32_t BulletWorld::list(bool (*is_wanted)(const Piece &), ClamberVec3 center, btScalar radius, uint64_t *ids,
                           uint32_t capacity) {
    const btVector3 reach(radius, radius, radius);
    uint32_t count = 0;
    for (const auto &[id, piece] : pieces) {
        const btBroadphaseProxy &bounds = *piece->object.getBroadphaseHandle();
        if (count < capacity && is_wanted(*piece) && bounds.m_collisionFilterGroup == Solid &&
            TestAabbAgainstAabb2(vector(center) - reach, vector(center) + reach, bounds.m_aabbMin, bounds.m_aabbMax)) {
            ids[count++] = id;
        }
    }
    return count;
}

ClamberWorld BulletWorld::callbacks() {
    auto callbacks = sized<ClamberWorld>();
    callbacks.user = this;
    callbacks.cast_ray = [](void *user, const ClamberCast *cast, ClamberHit *hit) {
        return static_cast<BulletWorld *>(user)->cast_ray(*cast, *hit);
    };
    callbacks.sweep_capsule = [](void *user, const ClamberCast *cast, ClamberHit *hit) {
        return static_cast<BulletWorld *>(user)->sweep_capsule(*cast, *hit);
    };
    callbacks.surface = [](void *user, uint64_t id, ClamberSurface *surface) {
        return static_cast<BulletWorld *>(user)->surface(id, *surface);
    };
    callbacks.friction = [](void *user, uint64_t id, uint32_t) {
        const auto &pieces = static_cast<BulletWorld *>(user)->pieces;
        return pieces.count(id) ? pieces.at(id)->friction : 1.0f;
    };
    callbacks.moving_surfaces = [](void *user, const ClamberVec3 *center, float radius, uint64_t *ids, uint32_t room) {
        return static_cast<BulletWorld *>(user)->list(is_moving, *center, radius, ids, room);
    };
    callbacks.dynamic_surfaces = [](void *user, const ClamberVec3 *center, float radius, uint64_t *ids, uint32_t room) {
        return static_cast<BulletWorld *>(user)->list(is_dynamic, *center, radius, ids, room);
    };
    callbacks.dynamic_body = [](void *user, uint64_t id, ClamberDynamicBody *body) {
        return static_cast<BulletWorld *>(user)->dynamic_body(id, *body);
    };
    return callbacks;
}
