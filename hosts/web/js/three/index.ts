export { type AnimatedModel, bakeAnimations, type ClipOptions } from "./clips.js";
export { Controls } from "./controls.js";
export { type AddedMesh, addObject, type ObjectOptions } from "./level.js";
export { Mannequin } from "./mannequin.js";
export { Puppet, type PuppetOptions } from "./puppet.js";
