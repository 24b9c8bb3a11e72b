// Objects of every class, and the edits that three.js allows of them.
import * as THREE from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { Sky } from "three/addons/objects/Sky.js";
import { Water } from "three/addons/objects/Water.js";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";

const NAMES = ["", "", "", "a-water", "a-ladder", "a-blank", "a-holds.001", "collider", "skybox"];
const MARKS = { water: true, ladder: true, unclimbable: true, friction: 0, current: [1, 0, 2], collides: true, tag: 7 };

function geometry(random) {
  const [size, count] = [() => random.between(0.1, 4), () => 3 + random.below(10)];
  return random.pick([
    () => new THREE.BoxGeometry(size(), size(), size(), 1 + random.below(3)),
    () => new THREE.BoxGeometry(size(), size(), size()).rotateY(size()).translate(...random.vector(3)),
    () => new THREE.BoxGeometry(size(), 0, size()),
    () => new THREE.PlaneGeometry(3 * size(), 3 * size(), 2, 2).rotateX(-Math.PI / 2),
    () => new THREE.SphereGeometry(size(), count(), count()),
    () => new THREE.CylinderGeometry(random.pick([0, size()]), size(), size(), count(), 2, random.chance(0.3)),
    () => new THREE.TorusGeometry(size(), 0.4, 5, count()),
    () => new THREE.IcosahedronGeometry(size(), random.below(2)),
    () => new ConvexGeometry(Array.from({ length: count() + 1 }, () => random.vector(2))),
  ])();
}

function material(random) {
  const Kind = random.pick([THREE.MeshBasicMaterial, THREE.MeshStandardMaterial]);
  return new Kind({ side: random.pick([THREE.FrontSide, THREE.FrontSide, THREE.BackSide, THREE.DoubleSide]) });
}

function matrix(random) {
  const rotation = new THREE.Quaternion().setFromEuler(new THREE.Euler(...random.vector(random.pick([0, 3]))));
  const scale = new THREE.Vector3(random.scale(), random.scale(), random.scale());
  return new THREE.Matrix4().compose(random.vector(5), rotation, scale);
}

function instanced(random) {
  const mesh = new THREE.InstancedMesh(geometry(random), material(random), random.below(4));
  for (let instance = 0; instance < mesh.count; instance++) mesh.setMatrixAt(instance, matrix(random));
  return mesh;
}

function batched(random) {
  const mesh = new THREE.BatchedMesh(6, 3000, 0, material(random));
  for (let left = random.below(4); left > 0; left--) {
    const shape = geometry(random);
    const flat = (shape.index ? shape.toNonIndexed() : shape).deleteAttribute("uv");
    const instance = mesh.addInstance(mesh.addGeometry(flat));
    mesh.setMatrixAt(instance, matrix(random)).setVisibleAt(instance, random.chance(0.8));
  }
  return mesh.instanceCount > 0 && random.chance(0.3) ? mesh.deleteInstance(0) : mesh;
}

function morphed(random) {
  const shape = geometry(random);
  shape.morphAttributes.position = [shape.attributes.position.clone().applyMatrix4(matrix(random))];
  const mesh = new THREE.Mesh(shape, material(random));
  mesh.morphTargetInfluences[0] = random.between(-1, 2);
  return mesh;
}

export function anyObject(random) {
  const plain = () => new THREE.Mesh(geometry(random), material(random));
  const object = random.pick([
    ...[plain, plain, plain, plain, instanced, batched, morphed],
    () => new THREE.Mesh(geometry(random), [material(random), undefined, material(random)]),
    () => new THREE.LOD().addLevel(plain(), 9).addLevel(anyObject(random), 0),
    () => new THREE.Group().add(anyObject(random), plain()),
    () => new (random.pick([THREE.SkinnedMesh, THREE.Points, THREE.Line, Water]))(geometry(random)),
    () => new (random.pick([THREE.Mesh, THREE.LOD, THREE.Sprite, THREE.PointLight, Sky, Line2]))(),
  ])(random);
  object.name = random.pick(NAMES);
  return object;
}

/** Changes one thing about `object`, which may be any node of a scene. */
export function edit(object, random) {
  const mark = random.pick(Object.keys(MARKS));
  const edits = [
    () => object.scale.set(random.scale(), random.scale(), random.scale()),
    () => object.scale.setScalar(random.scale()),
    () => object.rotation.set(...random.vector(3)),
    () => object.position.add(random.vector(2)),
    () => (object.visible = !object.visible),
    () => (object.userData[`clamber_${mark}`] = MARKS[mark]),
    () => (object.userData = {}),
  ];
  const position = object.isMesh && object.geometry.attributes.position;
  if (position) {
    edits.push(
      () => object.geometry.setDrawRange(random.below(20), random.pick([0, random.below(60), Infinity])),
      () => object.geometry.addGroup(random.below(30), random.below(60), random.below(4)),
      () => position.setXYZ(random.below(position.count), ...random.vector(3)),
      () => [object.material].flat().forEach((one) => one && (one.visible = random.chance(0.5))),
      () => object.geometry.dispose(),
    );
  }
  if (object.isInstancedMesh) edits.push(() => (object.count = random.below(6)));
  else if (position && !object.isBatchedMesh && !object.morphTargetInfluences) {
    edits.push(() => (object.geometry = geometry(random)));
  }
  random.pick(edits)();
}
