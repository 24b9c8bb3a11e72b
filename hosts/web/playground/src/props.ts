// The town's crates and see-saw. rapier.js moves them, and the characters meet them in the level's own `World`.
import type RAPIER from "@dimforge/rapier3d-compat";
import type { Character, World } from "clamber";
import { rigidBodyOf } from "clamber/rapier";
import { Box3, type Mesh, Vector3 } from "three";

/** The usual physics step, in seconds, and how far from a prop the level is given to rapier, in metres. */
const [STEP, RANGE] = [1 / 60, 25];
const STILL = new Vector3();

interface Prop {
  mesh: Mesh;
  collider: RAPIER.Collider;
  surface: number;
  home: Mesh;
}

export class Props {
  private readonly physics: RAPIER.World;
  private readonly props: Prop[];

  constructor(
    rapier: typeof RAPIER,
    private readonly world: World,
    meshes: Mesh[],
  ) {
    const physics = (this.physics = new rapier.World({ x: 0, y: -9.81, z: 0 }));
    const loose = meshes.filter((mesh) => mesh.userData.mass);
    for (const mesh of meshes.filter(
      ({ userData }) => userData.clamber_collides !== false && !userData.clamber_water,
    )) {
      if (new Box3().setFromObject(mesh).distanceToPoint(loose[0].position) > RANGE) continue;
      const hull = rapier.ColliderDesc.convexHull(Float32Array.from(mesh.geometry.getAttribute("position").array));
      if (hull) physics.createCollider(hull.setTranslation(...mesh.position.toArray()).setRotation(mesh.quaternion));
    }
    this.props = loose.map((mesh) => {
      const { mass, hinged } = mesh.userData as { mass: number; hinged: boolean };
      const half = mesh.geometry.boundingBox!.max;
      const body = rapier.RigidBodyDesc.dynamic()
        .setTranslation(...mesh.position.toArray())
        .setRotation(mesh.quaternion);
      if (hinged) body.lockTranslations().enabledRotations(true, false, false).setAngularDamping(2);
      const collider = physics.createCollider(
        rapier.ColliderDesc.cuboid(half.x, half.y, half.z).setMass(mass),
        physics.createRigidBody(body),
      );
      return { mesh, collider, surface: world.addBox(half), home: mesh.clone() };
    });
    this.show();
  }

  /** Whether this surface is the see-saw's, or a crate's. */
  kindOf(surface: number): "plank" | "crate" | undefined {
    const prop = this.props.find((it) => it.surface === surface);
    return prop && (prop.mesh.userData.hinged ? "plank" : "crate");
  }

  get isTipped(): boolean {
    return this.props.some(({ mesh, home }) => mesh.userData.hinged && mesh.quaternion.x * home.quaternion.x < 0);
  }

  restart(): void {
    for (const { collider, home } of this.props) {
      const body = collider.parent()!;
      body.setTranslation(home.position, true);
      body.setRotation(home.quaternion, true);
      body.setLinvel(STILL, true);
      body.setAngvel(STILL, true);
    }
    this.physics.propagateModifiedBodyPositionsToColliders();
    this.show();
  }

  advance(characters: Character[], dt: number): void {
    for (const { surface, impulse, point } of characters.flatMap((character) => character.contacts)) {
      this.props
        .find((it) => it.surface === surface)
        ?.collider.parent()!
        .applyImpulseAtPoint(impulse, point, true);
    }
    const steps = dt > 0 ? Math.max(Math.round(dt / STEP), 1) : 0;
    for (let step = 0; step < steps; step++) {
      this.physics.timestep = dt / steps;
      this.physics.step();
    }
    this.show();
  }

  free(): void {
    this.physics.free();
  }

  private show(): void {
    for (const { mesh, collider, surface } of this.props) {
      const body = rigidBodyOf(this.physics, collider);
      this.world.setBody(surface, body);
      mesh.position.copy(body.position);
      mesh.quaternion.set(body.rotation.x, body.rotation.y, body.rotation.z, body.rotation.w);
    }
  }
}
