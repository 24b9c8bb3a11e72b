export { type AddedMesh, addObject } from "./level.js";
export { Mannequin } from "./mannequin.js";
export { Puppet } from "./puppet.js";
