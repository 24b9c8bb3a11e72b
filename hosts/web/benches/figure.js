// Times a rigged character with its own clips, beside three.js's AnimationMixer alone on that rig. Its argument is a .glb.
import { readFileSync } from "node:fs";
import { Character, init, updateAll, World } from "clamber";
import { Puppet } from "clamber/three";
import { AnimationMixer, PerspectiveCamera } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

const [COUNT, FRAMES, ROUNDS, DT] = [50, 60, 9, 1 / 60];

await init();
// Node decodes no images.
const loader = new GLTFLoader().register(() => ({ name: "no textures", loadTexture: () => Promise.resolve(null) }));
const file = await loader.parseAsync(Uint8Array.from(readFileSync(process.argv[2])).buffer, "");

/** Each gives a function that plays one frame of all, and leaves the world matrices as a renderer would. */
function mixers() {
  const walk = file.animations.find((clip) => /walk/i.test(clip.name));
  const all = Array.from({ length: COUNT }, () => new AnimationMixer(clone(file.scene)));
  all.forEach((mixer) => mixer.clipAction(walk).play());
  return () => all.forEach((mixer) => mixer.update(DT).getRoot().updateMatrixWorld());
}

function puppets(distance) {
  const [world, camera] = [new World(), new PerspectiveCamera(60)];
  world.addBox({ x: 99, y: 1, z: 99 }, { position: { x: 0, y: -1, z: 0 } });
  const all = Array.from({ length: COUNT }, () => new Puppet(new Character(), { ...file, scene: clone(file.scene) }));
  const viewers = all.map((puppet) => puppet.getObjectByProperty("isLOD", true));
  camera.position.set(0, 1, distance);
  camera.updateMatrixWorld();
  const crowd = all.flatMap((puppet) => [puppet.figure.character, puppet]);
  let angle = 0;
  return () => {
    angle += 2 * DT;
    for (const puppet of all) {
      const { movement } = puppet.figure.character.input;
      movement.x = 0.5 * Math.cos(angle);
      movement.z = 0.5 * Math.sin(angle);
    }
    updateAll(world, crowd, DT);
    all.forEach((puppet, index) => {
      puppet.updateMatrixWorld();
      viewers[index].update(camera);
    });
  };
}

const rows = { mixer: mixers(), "near the camera": puppets(8), "at 30 m": puppets(30), "at 60 m": puppets(60) };
const times = Object.keys(rows).map(() => []);
for (let round = 0; round < ROUNDS; round++) {
  Object.values(rows).forEach((frame, row) => {
    const began = performance.now();
    for (let count = 0; count < FRAMES; count++) frame();
    times[row].push((1000 * (performance.now() - began)) / (FRAMES * COUNT));
  });
}
const medians = times.map((all) => all.sort((a, b) => a - b)[ROUNDS >> 1]);
Object.keys(rows).forEach((name, row) => {
  console.log(`${name}: ${medians[row].toFixed(1)} µs, ${(medians[row] / medians[0]).toFixed(1)} times the mixer`);
});
