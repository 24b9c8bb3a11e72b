extends SceneTree
## Times 100 characters on a GridMap beside move_and_slide, and the first step on a large mesh.

const COUNT = 100
const CELL = 2.0
const SIDE = 40
const SPEED = 4.0
const GRAVITY = 20.0
const ROUNDS = 5
const FRAMES = 60
## The turn rate, in radians per frame, which gives a circle of radius 2.2 m.
const TURN = 0.03


func _initialize():
	await physics_frame
	var engine = ProjectSettings.get_setting("physics/3d/physics_engine")
	for tile in ["box", "mesh"]:
		var map = grid(tile)
		for throttle in [1.0, 0.0]:
			var ours = []
			var theirs = []
			for turn in ROUNDS:
				ours.append(await time_crowd(true, throttle))
				theirs.append(await time_crowd(false, throttle))
			var times = [median(ours), median(theirs)]
			var row = [engine, tile, "walking" if throttle else "idle", times[0], times[1]]
			print("%s, %s tiles, %s: %.1f us over %.1f is " % row, "%.2f" % (times[0] / times[1]))
		map.free()
	print(
		(
			"%s: the worst step on to a large mesh is %.1f times the median"
			% [engine, await worst_step_ratio()]
		)
	)
	quit()


## Runs on to a height map of half a million triangles, and returns worst / median step time.
## It plays in real time, because the map is built in the background.
func worst_step_ratio():
	var terrain = HeightMapShape3D.new()
	terrain.map_width = 512
	terrain.map_depth = 512
	var pad = BoxShape3D.new()
	pad.size = Vector3(40, 1, 40)
	for piece in [[terrain, Vector3(268, 0, 0)], [pad, Vector3(-7.5, -0.5, 0)]]:
		var body = StaticBody3D.new()
		var shape_node = CollisionShape3D.new()
		shape_node.shape = piece[0]
		body.position = piece[1]
		body.add_child(shape_node)
		root.add_child(body)
	var hero = spawn(true, 0)
	hero.position.x = 0
	hero.movement = Vector3.RIGHT
	var times = []
	for frame in 5 * FRAMES:
		await physics_frame
		var start = Time.get_ticks_usec()
		hero.step(1.0 / 60.0)
		times.append(Time.get_ticks_usec() - start)
		OS.delay_msec(16)
	if hero.position.x < 18 or not hero.is_on_floor():
		push_error("It got to %s." % hero.position)
	# Skip the first steps, which include loading.
	return times.slice(10).max() / float(median(times))


func median(values):
	values.sort()
	return values[values.size() / 2]


## A floor, with a pillar at each corner of the square that a character walks in.
func grid(tile):
	var mesh = BoxMesh.new()
	mesh.size = Vector3.ONE * CELL
	var shape = mesh.create_trimesh_shape() if tile == "mesh" else BoxShape3D.new()
	if tile == "box":
		shape.size = mesh.size
	var map = GridMap.new()
	map.mesh_library = MeshLibrary.new()
	map.mesh_library.create_item(0)
	map.mesh_library.set_item_mesh(0, mesh)
	map.mesh_library.set_item_shapes(0, [shape, Transform3D.IDENTITY])
	for x in SIDE:
		for z in SIDE:
			map.set_cell_item(Vector3i(x, -1, z), 0)
			if x % 4 == 0 and z % 4 == 0:
				map.set_cell_item(Vector3i(x, 0, z), 0)
	root.add_child(map)
	return map


func spawn(is_ours, index):
	var body = ClamberCharacter.new() if is_ours else CharacterBody3D.new()
	if not is_ours:
		var shape_node = CollisionShape3D.new()
		shape_node.shape = CapsuleShape3D.new()
		shape_node.shape.radius = 0.3
		shape_node.shape.height = 1.8
		shape_node.position.y = 0.9
		body.add_child(shape_node)
	body.position = Vector3(index % 10, 0, index / 10) * 4 * CELL + Vector3(5.0, 0.01, 2.8)
	root.add_child(body)
	body.set_physics_process(false)
	return body


## The median time of one body's step, in microseconds.
func time_crowd(is_ours, throttle):
	var bodies = range(COUNT).map(func(index): return spawn(is_ours, index))
	var times = []
	var walked = 0.0
	for frame in FRAMES:
		await physics_frame
		var direction = Vector3(cos(TURN * frame), 0, sin(TURN * frame)) * throttle
		var before = bodies[COUNT / 2].position
		var start = Time.get_ticks_usec()
		for body in bodies:
			if is_ours:
				body.movement = direction
				body.step(1.0 / 60.0)
			else:
				body.velocity = direction * SPEED + Vector3.UP * (body.velocity.y - GRAVITY / 60.0)
				body.move_and_slide()
		times.append((Time.get_ticks_usec() - start) / float(COUNT))
		walked += before.distance_to(bodies[COUNT / 2].position)
	var expected = throttle * SPEED * FRAMES / 60.0
	if absf(walked - expected) > 0.15 * SPEED or not bodies[0].is_on_floor():
		push_error("It walked %s, and not %s." % [walked, expected])
	for body in bodies:
		body.free()
	return median(times)
