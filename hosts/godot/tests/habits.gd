extends "fixture.gd"
## Common `CharacterBody3D` idioms, used on a `ClamberCharacter`.


class Reader:
	extends ClamberCharacter

	func _get(property):
		return {&"is_tired": stamina < 0.2}.get(property)


class Manual:
	extends ClamberCharacter

	func _ready():
		set_physics_process(false)


func test_physics_process_stays_off_when_ready_turns_it_off():
	var hero = Manual.new()
	add_child(hero)
	await wait(0.5)
	near(hero.position, Vector3.ZERO, 0.0)


func test_an_exception_of_the_other_body_counts():
	ground()
	var hero = spawn()
	box(Vector3(6, 9, 1), Vector3(0, 4.5, -3)).add_collision_exception_with(hero)
	hero.movement = Vector3.FORWARD
	await wait(2)
	check(hero.position.z < -5, "to walk through")


func test_an_impulse_a_velocity_and_a_press_wait_out_a_pause():
	ground()
	var hero = spawn()
	var jump_speed = sqrt(2 * 20 * ClamberSettings.new().mover_jump_height)
	var pushes = {
		func(): hero.impulse = Vector3.UP * 10: 10.0,
		func(): hero.velocity.y = 8: 8.0,
		func(): hero.jump = true: jump_speed,
	}
	for push in pushes:
		await wait(1.5)
		Engine.time_scale = 0
		await wait(0.1)
		push.call()
		await wait(0.1)
		Engine.time_scale = 1
		var peak = [0.0]
		await each_step(1, func(): peak[0] = maxf(peak[0], hero.position.y))
		near(peak[0], pushes[push] ** 2 / (2 * 20), 0.02)


func test_a_velocity_of_zero_stops_it_however_fast_it_goes():
	ground()
	var hero = spawn(Vector3(25, 0, 0))
	hero.movement = Vector3.LEFT
	hero.velocity = Vector3.LEFT * 100
	await wait(0.2)
	hero.velocity = Vector3.ZERO
	hero.movement = Vector3.FORWARD
	await each_step(1, func(): check(hero.velocity.length() < run_speed() + 0.01, "only a run"))


func test_an_actor_is_a_handhold_only_when_it_is_marked():
	ground()
	var enemy = box(Vector3(2, 1.5, 20), Vector3(0, 0.75, -12), CharacterBody3D.new())
	var hero = spawn()
	hero.stick = Vector2.UP
	await wait(2)
	stands_at(hero, 0.0)
	enemy.set_meta(&"clamber_allows", "mantle stand")
	await wait(2.5)
	stands_at(hero, 1.5)


func test_a_mark_that_is_false_does_not_make_one_of_ours_carry():
	for case in [["holds", true], ["holds", false], ["ladder", false]]:
		var carrier = spawn(Vector3(20, 0, 0))
		carrier.set_physics_process(false)
		carrier.set_meta("clamber_" + case[0], case[1])
		var belt = ground()
		belt.reparent(carrier)
		belt.constant_linear_velocity = Vector3.RIGHT
		var hero = await drop_at(Vector3.ZERO)
		var start = hero.position
		await wait(1)
		stands_at(hero, 0.0)
		near(hero.position - start, Vector3.RIGHT if case[1] else Vector3.ZERO, 0.01)
		hero.free()
		carrier.free()


func test_two_of_ours_that_run_and_jump_at_each_other_stay_down():
	ground()
	var pair = [spawn(Vector3(0, 0, 1)), spawn(Vector3(0.05, 0, -1))]
	var chase = func():
		for at in 2:
			pair[at].movement = pair[at].position.direction_to(pair[1 - at].position)
			pair[at].wall_movement = Vector2(0, 1)
			pair[at].jump = not pair[at].jump
		check(minf(pair[0].position.y, pair[1].position.y) < 1.5, "one to be within a jump")
	await each_step(8, chase)


func test_it_knows_its_floor_wall_and_ceiling():
	var slope = ground()
	slope.rotation.z = 0.3
	wall(30.0).position.y = 0
	var hero = spawn(Vector3(0, 0.5, 0))
	var base: CharacterBody3D = hero
	hero.permissions = 0
	await wait(1)
	check(hero.is_on_floor_only() and base.is_on_floor(), "only a floor")
	for normal in [hero.get_floor_normal(), base.get_floor_normal()]:
		near(normal, slope.basis.y, 0.02)
	near(hero.get_floor_angle(), 0.3, 0.001)
	hero.movement = Vector3.FORWARD
	await wait(0.3)
	near(hero.get_position_delta(), hero.get_real_velocity() / 60, 0.005)
	await wait(1)
	near(hero.get_wall_normal(), Vector3.BACK, 0.001)
	box(Vector3(9, 1, 9), hero.position + Vector3.UP * (1.8 + 0.8 + 0.5))
	hero.jump = true
	await wait(3.0 / 60)
	check(hero.is_on_wall_only() and not base.is_on_floor(), "only a wall")
	var bumps = []
	await each_step(1, func(): bumps.append(hero.is_on_ceiling()))
	check(bumps.any(func(bump): return bump) and not bumps[-1], "to touch the ceiling for a moment")
	check(hero.is_on_floor() and base.is_on_floor(), "to land")


func test_a_scale_is_kept_and_only_drawn():
	ground()
	var hero = spawn()
	hero.scale = Vector3.ONE * 2
	hero.movement = Vector3.RIGHT
	await wait(1)
	expect_error("`settings.body_capsule_height`")
	near(hero.scale, Vector3.ONE * 2, 0.0001)
	hero.movement = Vector3.ZERO
	await wait(1)
	var ray = PhysicsRayQueryParameters3D.create(hero.position + Vector3.UP * 9, hero.position)
	near(get_world_3d().direct_space_state.intersect_ray(ray).position.y, 1.82, 0.01)


func test_each_habit_that_does_nothing_warns_once_and_names_its_replacement():
	ground()
	var hero = spawn()
	var habits = {
		hero.move_and_slide: "`stick`",
		hero.get_last_slide_collision: "`get_surface()`",
		func(): hero.floor_max_angle = 1: "`settings.body_walkable_angle`",
		func(): hero.position.x += 0.01: "`displacement`",
	}
	for habit in habits:
		await each_step(2.5, habit)
		expect_error(habits[habit])


func test_while_it_is_suspended_it_moves_as_any_character_body():
	ground()
	var hero = spawn(Vector3(0, 3, 0))
	hero.suspend()
	hero.velocity = Vector3(0, -2, 0)
	await each_step(1, hero.move_and_slide)
	near(hero.position.y, 1.0, 0.01)
	check(not hero.is_on_floor(), "to fly")
	await each_step(1, hero.move_and_slide)
	check(hero.is_on_floor(), "to land")


func test_a_script_may_read_it_in_get():
	ground()
	var hero = Reader.new()
	add_child(hero)
	await wait(0.2)
	check(hero.get(&"is_tired") == false, "an answer")


func test_a_press_is_forgotten_while_it_is_not_stepped():
	ground()
	var hero = spawn()
	hero.set_physics_process(false)
	hero.jump = true
	await wait(1)
	hero.set_physics_process(true)
	await wait(0.2)
	stands_at(hero, 0.0)


func test_a_first_person_camera_steers_it_at_any_pitch():
	ground()
	var hero = spawn()
	var eye = Camera3D.new()
	hero.add_child(eye)
	await each_step(0.1, hero.rotate_y.bind(0.01))
	expect_error("set `facing` to Aim")
	hero.facing = 2
	hero.stick = Vector2.UP
	var ahead = -hero.basis.z
	for pitch in [PI / 2, -PI / 2]:
		eye.rotation.x = pitch
		await wait(1)
		near(hero.velocity, ahead * run_speed(), 0.01)
