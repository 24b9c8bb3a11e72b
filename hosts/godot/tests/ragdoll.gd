extends "fixture.gd"
## A ragdoll of physical bones, and a figure that follows a suspended body.

var drawn = {}
var hero
var figure
var simulator


func add_figure():
	ground()
	hero = spawn()
	var skeleton = Mannequin.new()
	hero.add_child(skeleton)
	figure = ClamberFigure.new()
	skeleton.add_child(figure)
	skeleton.skeleton_updated.connect(record_bones.bind(skeleton))
	return skeleton


func record_bones(skeleton):
	var origin = skeleton.get_global_transform_interpolated()
	for bone in ["Hips", "LeftHand", "LeftFoot", "RightFoot"]:
		drawn[bone] = (origin * skeleton.get_bone_global_pose(skeleton.find_bone(bone))).origin


## As the editor's "Create Physical Skeleton" does.
func add_physical_bones(skeleton):
	simulator = PhysicalBoneSimulator3D.new()
	skeleton.add_child(simulator)
	for row in Mannequin.BONES.filter(func(it): return it[4] > 0.035 and it[0] != "*Foot"):
		for side in ["Left", "Right"] if "*" in row[0] else [""]:
			var span = row[3] - row[2]
			var body = PhysicalBone3D.new()
			var shape_node = CollisionShape3D.new()
			shape_node.shape = CapsuleShape3D.new()
			shape_node.shape.radius = row[4]
			shape_node.shape.height = span.length() + 2 * row[4]
			body.add_child(shape_node)
			body.body_offset = Transform3D(Basis(), span / 2)
			body.joint_offset = body.body_offset.affine_inverse()
			body.joint_type = PhysicalBone3D.JOINT_TYPE_PIN
			body.angular_damp = 5.0
			body.collision_layer = 2
			body.set("bone_name", row[0].replace("*", side))
			simulator.add_child(body)


func test_a_runner_falls_with_its_momentum_and_gets_up_where_it_lies():
	add_physical_bones(add_figure())
	hero.movement = Vector3.FORWARD
	await wait(1)
	hero.movement = Vector3.ZERO
	var start = drawn.Hips
	check(figure.go_limp(simulator), "to go limp")
	await wait(4)
	var lying = drawn.Hips
	# It is in the air for 0.4 s at 4 m/s.
	check(lying.y < 0.3 and lying.z < start.z - 1.2, "to fall from %s, not to %s" % [start, lying])
	check(figure.get_up(simulator) and figure.is_getting_up(), "to get up")
	for frame in 120:
		var before = drawn.duplicate()
		await get_tree().physics_frame
		for bone in drawn:
			near(drawn[bone], before[bone], (1.5 if frame < 4 else 8.0) / 60)
	near(drawn.Hips, Vector3(lying.x, 0.92, lying.z), 0.7)
	stands_at(hero, 0.0)
	check(not figure.is_getting_up() and drawn.Hips.y > 0.85, "to be up")


func test_a_limp_body_has_no_capsule_and_a_load_ends_its_ragdoll():
	add_physical_bones(add_figure())
	await wait(0.2)
	var saved = hero.save_state()
	var space = hero.get_world_3d().direct_space_state
	for gets_up in [false, true]:
		hero.movement = Vector3.FORWARD
		await wait(1)
		hero.movement = Vector3.ZERO
		figure.go_limp(simulator)
		await wait(2)
		var chest = hero.position + Vector3(0, 1.5, 0)
		var ray = PhysicsRayQueryParameters3D.create(chest + Vector3.LEFT, chest + Vector3.RIGHT)
		check(space.intersect_ray(ray).is_empty(), "nothing where it stood")
		if gets_up:
			figure.get_up(simulator)
		hero.load_state(saved)
		await wait(0.2)
		check(not simulator.is_simulating_physics(), "the ragdoll to stop")
		near(drawn.Hips, Vector3(0, 0.92, 0), 0.1)
		ray = PhysicsRayQueryParameters3D.create(Vector3(-1, 1.5, 0), Vector3(1, 1.5, 0), 1)
		check(space.intersect_ray(ray).get("collider") == hero, "its capsule back")


func test_a_save_that_is_made_while_limp_loads_on_its_feet():
	add_physical_bones(add_figure())
	hero.position.y = 6
	await wait(0.2)
	figure.go_limp(simulator)
	await wait(3)
	var saved = hero.save_state()
	check(hero.mode == &"host" and simulator.is_simulating_physics(), "to lie on")
	for loader in [hero, spawn(Vector3.RIGHT * 5)]:
		check(loader.load_state(saved), "to load")
		check(loader.position.y < 0.3, "to be where it lay: %s" % loader.position)
		loader.movement = Vector3.FORWARD
		await wait(1)
		stands_at(loader, 0.0)
		check(loader.position.z < -2 and not simulator.is_simulating_physics(), "to run")
		loader.movement = Vector3.RIGHT


func test_a_suspended_body_that_the_game_moves_walks_along():
	add_figure()
	await wait(0.2)
	hero.suspend()
	var widest = 0.0
	for frame in 120:
		hero.position.z -= 1.5 / 60
		await get_tree().physics_frame
		widest = maxf(widest, drawn.LeftFoot.z - drawn.RightFoot.z)
	check(widest > 0.4, "steps, not %s" % widest)
	near(drawn.Hips.z, -3.0, 0.2)
