extends "fixture.gd"
## Whatever a character refers to may be freed, of another class, or made on another thread.


func walks_on(hero):
	var start = hero.global_position
	hero.movement = Vector3.FORWARD
	await wait(1.5)
	check(hero.global_position.z < start.z - 4, "to walk on, not to stop at %s" % hero.position)


func bullet():
	var body = box(Vector3.ONE * 0.1, Vector3(0, 1, -1), RigidBody3D.new())
	body.gravity_scale = 0
	return body


func test_a_scene_with_settings_is_loaded_and_built_on_other_threads():
	var hero = ClamberCharacter.new()
	hero.settings = ClamberSettings.new()
	hero.settings.mover_run_speed = 7
	for part in [ClamberRoutes.new(), ClamberFigure.new()]:
		hero.add_child(part)
		part.owner = hero
	var scene = PackedScene.new()
	scene.pack(hero)
	hero.free()
	var path = "user://threaded_%d.tscn" % OS.get_process_id()
	ResourceSaver.save(scene, path)
	ResourceLoader.load_threaded_request(path, "", true, ResourceLoader.CACHE_MODE_IGNORE)
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		await wait(0.1)
	var builder = Thread.new()
	scene = ResourceLoader.load_threaded_get(path)
	builder.start(scene.instantiate)
	hero = builder.wait_to_finish()
	DirAccess.remove_absolute(path)
	ground()
	add_child(hero)
	await walks_on(hero)
	near(hero.speed, 7, 0.01)


func test_it_walks_in_a_sub_thread_group():
	ground()
	var hero = spawn()
	hero.process_thread_group = Node.PROCESS_THREAD_GROUP_SUB_THREAD
	await walks_on(hero)


func test_an_exception_may_be_freed_and_the_rest_still_count():
	ground()
	for lifetime in [0.1, 0.0]:
		var hero = spawn()
		var door = wall(9.0)
		var shot = bullet()
		hero.add_collision_exception_with(shot)
		await wait(lifetime)
		shot.free()
		await wait(0.1)
		hero.add_collision_exception_with(door)
		await walks_on(hero)
		stands_at(hero, 0.0)
		hero.free()
		door.free()


func test_a_body_whose_own_exception_was_freed_still_blocks_or_lets_pass():
	ground()
	var door = wall(9.0)
	var shot = bullet()
	door.add_collision_exception_with(shot)
	shot.free()
	var hero = spawn()
	hero.permissions = 0
	hero.movement = Vector3.FORWARD
	await wait(1)
	near(hero.position.z, -2 + 0.32, 0.01)
	door.add_collision_exception_with(hero)
	await walks_on(hero)


func test_its_camera_routes_and_capsule_may_be_freed():
	ground()
	var hero = spawn()
	hero.camera = Camera3D.new()
	hero.routes = ClamberRoutes.new()
	add_child(hero.camera)
	add_child(hero.routes)
	await wait(0.1)
	hero.go_to(Vector3(5, 0, 0))
	for part in [hero.camera, hero.routes] + hero.get_children(true):
		part.free()
	await wait(0.1)
	check(hero.camera == null and hero.routes == null, "null for what was freed")
	check(hero.navigation == &"no_route", "no route, not %s" % hero.navigation)
	hero.stop()
	await walks_on(hero)
	check(hero.get_shape_owners().size() == 1, "a new capsule")


func test_it_walks_past_a_soft_body():
	ground()
	var flag = SoftBody3D.new()
	flag.mesh = PlaneMesh.new()
	flag.position = Vector3(0, 1, -2)
	add_child(flag)
	await walks_on(spawn())


func test_a_body_of_the_server_is_stood_on_until_it_is_freed():
	ground()
	var shape = PhysicsServer3D.box_shape_create()
	PhysicsServer3D.shape_set_data(shape, Vector3.ONE)
	var body = PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, shape)
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	var hero = spawn(Vector3(0, 1, 0))
	await wait(0.2)
	stands_at(hero, 1.0)
	PhysicsServer3D.free_rid(shape)
	PhysicsServer3D.free_rid(body)
	await wait(1)
	stands_at(hero, 0.0)


func test_its_own_physical_bones_never_block_it():
	ground()
	var hero = spawn()
	var skeleton = Mannequin.new()
	var ragdoll = PhysicalBoneSimulator3D.new()
	hero.add_child(skeleton)
	skeleton.add_child(ragdoll)
	for name in ["Hips", "LeftLowerLeg", "Head"]:
		var bone = PhysicalBone3D.new()
		var shape_node = CollisionShape3D.new()
		shape_node.shape = SphereShape3D.new()
		bone.add_child(shape_node)
		bone.bone_name = name
		ragdoll.add_child(bone)
	await wait(1)
	near(hero.position, Vector3.ZERO, 0.01)
	await walks_on(hero)


func test_a_position_or_a_velocity_that_is_not_finite_is_refused():
	ground()
	var hero = spawn(Vector3(1, 0, 0))
	await wait(0.1)
	hero.velocity = Vector3(NAN, 0, 0)
	await wait(0.1)
	expect_error("`velocity` is (NaN, 0, 0)")
	hero.position.x = 1e20
	await wait(0.1)
	expect_error("`position` is refused")
	near(hero.position, Vector3(1, 0, 0), 0.01)
	await walks_on(hero)
