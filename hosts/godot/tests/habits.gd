extends "fixture.gd"
## What a script may do to any `CharacterBody3D`.


class Manual:
	extends ClamberCharacter

	func _ready():
		set_physics_process(false)


func run_speed():
	return ClamberSettings.new().mover_run_speed


func each_step(seconds, action):
	for frame in roundi(seconds * 60):
		action.call()
		await wait(1.0 / 60)


func climber():
	ground()
	var block = wall(12.0)
	var hero = spawn()
	hero.stick = Vector2.UP
	await wait(2.5)
	hero.stick = Vector2.ZERO
	await wait(0.5)
	return [hero, block]


func test_physics_process_stays_off_when_ready_turns_it_off():
	var hero = Manual.new()
	add_child(hero)
	await wait(0.5)
	near(hero.position, Vector3.ZERO, 0.0)


func test_a_small_turn_on_each_step_adds_up_and_stops_no_climb():
	ground()
	wall(4.0)
	var hero = spawn()
	await each_step(2, hero.rotate_y.bind(0.001))
	near(hero.rotation.y, 0.12, 0.0001)
	hero.stick = Vector2.UP
	await each_step(6, hero.rotate_y.bind(0.001))
	stands_at(hero, 4.0)


func test_it_strafes_while_a_script_aims_it_under_a_turned_parent():
	ground()
	var parent = Node3D.new()
	parent.position = Vector3(31, 2, -17)
	parent.rotation.y = 0.7
	add_child(parent)
	var hero = spawn()
	hero.reparent(parent)
	hero.movement = Vector3.FORWARD
	var target = Vector3(9, 0, 0)
	await each_step(2, func(): hero.look_at(target))
	near(hero.velocity, Vector3.FORWARD * run_speed(), 0.01)
	near(-hero.global_basis.z, hero.global_position.direction_to(target), 0.01)


func test_a_heading_that_is_set_to_the_same_value_on_each_step_holds():
	ground()
	var hero = spawn()
	hero.movement = Vector3.RIGHT
	await each_step(0.5, func(): hero.rotation.y = 0)
	var aim = func():
		near(hero.rotation.y, 0, 0.0001)
		near(hero.velocity, Vector3.RIGHT * run_speed(), 0.01)
		hero.rotation.y = 0
	await each_step(0.5, aim)
	await wait(1)
	near(hero.rotation.y, -PI / 2, 0.01)


func test_a_climber_keeps_its_hold_under_a_new_parent_that_moves():
	var hero = (await climber())[0]
	var held = hero.global_position
	for place in [Vector3(5, 3, 1), Vector3(-40, 0, 9)]:
		var parent = Node3D.new()
		parent.transform = Transform3D(Basis(Vector3.UP, 1.0), place)
		add_child(parent)
		hero.get_parent().position.x += 0.1 * int(hero.get_parent() != self)
		hero.reparent(parent)
		await each_step(0.5, func(): parent.position.y += 0.05)
		check(hero.mode == &"climb", "to hold on, not %s" % hero.mode)
		near(hero.global_position, held, 0.001)
	hero.reparent(self, false)
	var put = hero.global_position
	await wait(1.0 / 60)
	near(hero.global_position, put, 0.1)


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


func test_a_velocity_that_is_set_with_a_position_launches_it_from_there():
	ground()
	var hero = spawn()
	hero.movement = Vector3.FORWARD
	await wait(1)
	hero.movement = Vector3.ZERO
	hero.position = Vector3(9, 20, 0)
	hero.velocity = Vector3(0, 10, 0)
	await wait(0.5)
	near(hero.position, Vector3(9, 20 + 10 * 0.5 - 20 * 0.5 * 0.5 / 2, 0), 0.02)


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
	logged("`settings.body_capsule_height`")
	near(hero.scale, Vector3.ONE * 2, 0.0001)
	hero.movement = Vector3.ZERO
	await wait(1)
	var ray = PhysicsRayQueryParameters3D.create(hero.position + Vector3.UP * 9, hero.position)
	near(get_world_3d().direct_space_state.intersect_ray(ray).position.y, 1.82, 0.01)


func test_each_habit_that_does_nothing_warns_once_and_names_its_twin():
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
		logged(habits[habit])
