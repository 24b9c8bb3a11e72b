// An adapter from Bullet's world to clamber's callbacks.
#pragma once

#include <btBulletDynamicsCommon.h>

#include <map>
#include <memory>
#include <vector>

#include "clamber.h"

// A zeroed struct with its size set.
template <typename T> T sized() {
    T value{};
    value.size = sizeof(T);
    return value;
}

inline btVector3 vector(ClamberVec3 v) { return {v.x, v.y, v.z}; }
inline ClamberVec3 vector(const btVector3 &v) { return {float(v.x()), float(v.y()), float(v.z())}; }
inline btQuaternion rotation(ClamberQuat q) { return {q.x, q.y, q.z, q.w}; }
inline btTransform transform(ClamberPose p) { return btTransform(rotation(p.rotation), vector(p.position)); }
inline ClamberPose pose(const btTransform &t) {
    const btQuaternion q = t.getRotation();
    return {vector(t.getOrigin()), {float(q.x()), float(q.y()), float(q.z()), float(q.w())}};
}

class BulletWorld {
  public:
    // Collision groups. Only Solid blocks a character's casts, or has a contact response in the solver.
    enum Group { Solid = 1, Sensor = 2, OwnCollider = 4 };

    struct Piece {
        uint64_t id = 0;
        uint32_t forbids = 0;
        float friction = 1;
        btTriangleMesh mesh;
        std::unique_ptr<btCollisionShape> shape;
        btRigidBody object{0, nullptr, nullptr};

        bool is_dynamic() const { return object.getInvMass() > 0; }
    };

    ~BulletWorld();
    Piece &add_box(const btVector3 &half_extents, const btTransform &place, Group group = Solid);
    Piece &add_dynamic_box(const btVector3 &half_extents, const btTransform &place, btScalar mass);
    Piece &add_mesh(const std::vector<btVector3> &corners, const btTransform &place);
    // Ids count up from 0, and are never reused.
    Piece &piece(uint64_t id) { return *pieces.at(id); }
    void move(uint64_t id, const btTransform &place);
    void remove(uint64_t id);
    void set_gravity(const btVector3 &gravity) { world.setGravity(gravity); }
    // Call it before the characters' updates.
    void step(btScalar dt);
    // Applies a character's contact impulses to dynamic bodies. Call it after each update.
    void apply_impulses(const ClamberCharacterOutput &output);
    ClamberWorld callbacks();

  private:
    Piece &add(std::unique_ptr<Piece> piece, const btTransform &place, Group group);
    uint32_t cast_ray(const ClamberCast &cast, ClamberHit &hit);
    uint32_t sweep_capsule(const ClamberCast &cast, ClamberHit &hit);
    uint32_t surface(uint64_t id, ClamberSurface &surface);
    uint32_t dynamic_body(uint64_t id, ClamberDynamicBody &body);
    uint32_t list(bool (*is_wanted)(const Piece &), ClamberVec3 center, btScalar radius, uint64_t *ids, uint32_t capacity);

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broad_phase, &solver, &configuration};
    std::map<uint64_t, std::unique_ptr<Piece>> pieces;
    uint64_t next_id = 0;
};
