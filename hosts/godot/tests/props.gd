extends RefCounted
## Random bodies and shapes of every class.

const MARKS = {
	&"clamber_water": true,
	&"clamber_ladder": true,
	&"clamber_unclimbable": true,
	&"clamber_holds": true,
	&"clamber_allows": "hang stand",
	&"clamber_friction": 0.1,
	&"clamber_current": [1, 0, 0],
}


static func vector(size):
	return Vector3(randf_range(-size, size), randf_range(-size, size), randf_range(-size, size))


static func size():
	return [vector(4).abs() + Vector3.ONE * 0.2, vector(4).abs(), Vector3(3, 0, 3)][randi() % 7 / 3]


static func shape():
	var mesh = [BoxMesh, SphereMesh, PlaneMesh, PrismMesh].pick_random().new()
	if mesh is SphereMesh:
		mesh.radial_segments = 8
		mesh.rings = 4
	var kinds = [BoxShape3D, BoxShape3D, BoxShape3D, SphereShape3D, CapsuleShape3D, CylinderShape3D]
	kinds += [HeightMapShape3D, WorldBoundaryShape3D, SeparationRayShape3D]
	kinds += [ConvexPolygonShape3D, ConcavePolygonShape3D]
	var makers = [mesh.create_trimesh_shape, mesh.create_convex_shape.bind(false)]
	var chosen = makers.pick_random().call() if randf() < 0.2 else kinds.pick_random().new()
	return edited(chosen) if randf() < 0.8 else chosen


static func edited(it):
	var points = PackedVector3Array(range(3 * (randi() % 5)).map(func(_at): return vector(3)))
	var values = {
		size = size(),
		radius = randf_range(0.01, 2),
		height = randf_range(0.01, 4),
		plane = Plane((Vector3.UP + vector(0.3)).normalized(), randf_range(-9, 0)),
		points = points,
		data = points,
		backface_collision = randf() < 0.5,
		# Godot Physics crashes in any query that meets a height map with one column.
		map_width = randi_range(2, 6),
	}
	for property in values:
		if property in it:
			it.set(property, values[property])
	return it


static func shape_node():
	var node = CollisionShape3D.new()
	node.shape = shape()
	node.position = vector(1)
	return node


static func body():
	var kinds = [StaticBody3D, StaticBody3D, AnimatableBody3D, RigidBody3D, CharacterBody3D]
	kinds += [Area3D, VehicleBody3D, PhysicalBone3D, Node3D, ClamberCharacter]
	kinds += [CSGBox3D, CSGSphere3D, GridMap, SoftBody3D]
	var node = kinds.pick_random().new()
	if node is CSGShape3D:
		node.use_collision = true
	elif node is SoftBody3D:
		node.mesh = PlaneMesh.new()
	elif node is GridMap:
		node.mesh_library = MeshLibrary.new()
		node.mesh_library.create_item(0)
		node.mesh_library.set_item_shapes(0, [BoxShape3D.new(), Transform3D()])
		for cell in 20:
			node.set_cell_item(Vector3i(vector(3)), 0)
	elif node is CollisionObject3D:
		for count in randi() % 4:
			node.add_child(shape_node())
	if node is Area3D:
		node.add_to_group(&"clamber_water")
	return node
