// A game's own skeleton, and all that it takes to pose one from a figure's output.
#pragma once

#include <array>
#include <string>

#include "bullet_world.h"

class Skeleton {
  public:
    // A person in a T-pose, in centimetres.
    Skeleton() {
        const int pelvis = add("pelvis", -1, {0, 0, 95}, CLAMBER_JOINT_PELVIS);
        const int spine = add("spine", pelvis, {0, 0, 108}, CLAMBER_JOINT_CHEST);
        const int ribs = add("ribs", spine, {0, 0, 128});
        add("head", ribs, {0, 0, 155}, CLAMBER_JOINT_HEAD);
        for (const bool is_left : {true, false}) {
            const std::string side = is_left ? "left_" : "right_";
            const btScalar out = is_left ? -1 : 1;
            const int hip = is_left ? CLAMBER_JOINT_LEFT_HIP : CLAMBER_JOINT_RIGHT_HIP;
            const int shoulder = is_left ? CLAMBER_JOINT_LEFT_SHOULDER : CLAMBER_JOINT_RIGHT_SHOULDER;
            int parent = add(side + "thigh", pelvis, {0, 10 * out, 91}, hip);
            parent = add(side + "shin", parent, {3, 10 * out, 50}, hip + 1);
            parent = add(side + "foot", parent, {0, 10 * out, 9}, hip + 2);
            add(side + "toe", parent, {13, 10 * out, 2});
            parent = add(side + "clavicle", ribs, {0, 4 * out, 144});
            parent = add(side + "upper_arm", parent, {0, 19 * out, 145}, shoulder);
            parent = add(side + "forearm", parent, {0, 48 * out, 145}, shoulder + 1);
            add(side + "hand", parent, {0, 75 * out, 145}, shoulder + 2);
        }
    }

    void rest_at(const btTransform &at) {
        root = at;
        for (Bone &bone : bones) bone.local = bone.rest;
    }

    // In world space, by `ClamberJoint`.
    std::array<ClamberPose, CLAMBER_JOINT_COUNT> joints() const {
        std::array<ClamberPose, CLAMBER_JOINT_COUNT> poses;
        for (size_t joint = 0; joint < poses.size(); joint++) poses[joint] = pose(in_world(bone_of[joint]));
        return poses;
    }

    // Bones that the figure does not pose keep their animation.
    void apply(const ClamberFigureOutput &output, const ClamberBone *posed) {
        Bone &pelvis = bones[bone_of[CLAMBER_JOINT_PELVIS]];
        pelvis.local.getOrigin() += in_world(pelvis.parent).getBasis().transpose() * vector(output.pelvis_offset);
        for (size_t joint = 0; joint < bone_of.size(); joint++) {
            Bone &bone = bones[bone_of[joint]];
            bone.local.setRotation(in_world(bone.parent).getRotation().inverse() * rotation(posed[joint].pose.rotation));
        }
    }

    btVector3 at(const std::string &name) const { return in_world(names.at(name)).getOrigin(); }

  private:
    struct Bone {
        int parent;
        btTransform rest, local;
    };
    std::vector<Bone> bones;
    std::map<std::string, int> names;
    std::array<int, CLAMBER_JOINT_COUNT> bone_of{};
    btTransform root = btTransform::getIdentity();

    btTransform in_world(int bone) const { return bone < 0 ? root : in_world(bones[bone].parent) * bones[bone].local; }

    int add(const std::string &name, int parent, const btVector3 &position, int joint = -1) {
        const int index = int(bones.size());
        // Bones may have any axes, so each is given different ones.
        const btTransform local = in_world(parent).inverse() * btTransform(btQuaternion(index, 2 * index, 1), position);
        bones.push_back({parent, local, local});
        if (joint >= 0) bone_of[joint] = index;
        return names[name] = index;
    }
};
