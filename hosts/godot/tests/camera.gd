extends "fixture.gd"


func follow(hero):
	var camera = ClamberCamera.new()
	hero.add_child(camera)
	await wait(0.2)
	return camera


func test_it_starts_behind_its_parent_and_looks_through_other_characters():
	ground()
	spawn(Vector3(0, 0, 1))
	var camera = await follow(spawn())
	var pitch = deg_to_rad(15)
	near(camera.global_position, Vector3(0, 1.52 + 4 * sin(pitch), 4 * cos(pitch)), 0.02)
	near(-camera.global_basis.z, Vector3(0, -sin(pitch), -cos(pitch)), 0.001)


func test_the_player_turns_it_and_the_stick_follows():
	ground()
	var hero = spawn()
	var camera = await follow(hero)
	camera.orbit.x = PI / 2
	await wait(0.1)
	hero.stick = Vector2.UP
	await wait(1)
	near(hero.velocity.normalized(), Vector3.RIGHT, 0.01)
	check(camera.orbit == Vector2.ZERO, "the orbit to be used up")


func test_it_keeps_out_of_a_wall_and_takes_the_settings_of_its_character():
	ground()
	box(Vector3(30, 20, 1), Vector3(0, 10, 1.5))
	var hero = spawn()
	hero.settings = ClamberSettings.new()
	hero.settings.camera_distance = 2.0
	var camera = await follow(hero)
	await wait(2)
	check(camera.global_position.z < 0.9, "to be in front of the wall")
	near(camera.global_position.distance_to(Vector3(0, 1.52, 0)), 1.75, 0.3)


func test_a_teleport_is_a_cut_and_a_freed_target_is_no_fault():
	ground()
	var hero = spawn()
	var camera = ClamberCamera.new()
	camera.target = hero
	add_child(camera)
	await wait(0.2)
	var cuts = []
	camera.cut.connect(func(): cuts.append(true))
	hero.position.x = 1
	await wait(0.2)
	check(cuts.size() == 1, "one cut, not %d" % cuts.size())
	near(camera.global_position.x, 1, 0.01)
	hero.free()
	await wait(0.1)
	check(camera.target == null, "no target")
