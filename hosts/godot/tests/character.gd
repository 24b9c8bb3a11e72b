extends "fixture.gd"


class Runner:
	extends ClamberCharacter

	func _physics_process(_delta):
		stick = Vector2.UP


func test_a_script_steers_it_up_a_wall_and_signals_tell_the_story():
	ground()
	var block = wall(4.0)
	var hero = Runner.new()
	var story = []
	hero.began.connect(func(action): story.append(action))
	hero.released.connect(func(reason): story.append(reason))
	add_child(hero)
	await wait(6)
	stands_at(hero, 4.0)
	check(story == [&"attach", &"climb", &"top_out", &"finished"], "a climb, not %s" % [story])
	check(hero.get_surface() == block, "to stand on the block")
	near(hero.velocity, Vector3.FORWARD * ClamberSettings.new().mover_run_speed, 0.01)


func test_the_stick_is_seen_from_the_camera():
	ground()
	var camera = Camera3D.new()
	add_child(camera)
	var hero = spawn()
	hero.stick = Vector2.UP
	for pitch in [0.0, -PI / 2]:
		camera.rotation = Vector3(pitch, PI / 2, 0)
		await wait(1.5)
		near(hero.velocity.normalized(), Vector3.LEFT, 0.01)


func test_a_tap_between_steps_jumps_once_to_the_set_height():
	ground()
	var hero = spawn()
	hero.settings = ClamberSettings.new()
	hero.settings.mover_jump_height = 2
	var landings = []
	await wait(0.2)
	hero.landed.connect(landings.append)
	hero.jump = true
	hero.jump = false
	var peak = 0.0
	for frame in 120:
		await wait(1.0 / 60)
		peak = maxf(peak, hero.position.y)
	near(peak, 2.0, 0.01)
	check(landings.size() == 1, "one landing")
	near(landings[0], sqrt(2 * 20 * 2.0), 0.4)


func test_it_rides_a_platform_that_moves_and_turns():
	var deck = box(Vector3(8, 1, 8), Vector3(0, -0.5, 0), AnimatableBody3D.new())
	var hero = spawn(Vector3(2, 0, 0))
	await wait(0.2)
	for frame in 120:
		deck.transform = deck.transform.rotated_local(Vector3.UP, 0.01).translated(Vector3.ONE / 20)
		await wait(1.0 / 60)
	await wait(0.1)
	near(deck.position.x, 6.0, 0.01)
	near(deck.to_local(hero.position), Vector3(2, 0.5, 0), 0.01)
	near(hero.rotation.y, 1.2, 0.01)


func test_areas_and_rays_find_it_at_its_crouched_height():
	ground()
	var zone = box(Vector3(2, 2, 2), Vector3(0, 1.1, -3), Area3D.new())
	var entered = []
	zone.body_entered.connect(entered.append)
	var hero = spawn()
	hero.movement = Vector3.FORWARD
	await wait(1.5)
	check(entered == [hero], "to enter the area")
	hero.movement = Vector3.ZERO
	hero.crouch = true
	await wait(1)
	var ray = PhysicsRayQueryParameters3D.create(hero.position + Vector3.UP * 3, hero.position)
	var hit = get_world_3d().direct_space_state.intersect_ray(ray)
	check(hit.collider == hero, "a ray to hit it")
	near(hit.position.y, ClamberSettings.new().mover_crouch_height + 0.02, 0.01)


func test_masks_and_exceptions_say_what_blocks():
	ground()
	wall(9.0).collision_layer = 2
	var hero = spawn()
	hero.add_collision_exception_with(wall(9.0))
	hero.movement = Vector3.FORWARD
	await wait(2)
	check(hero.position.z < -5, "to walk through")


func test_writing_its_transform_teleports_or_turns_it():
	ground()
	wall(3.0)
	var hero = spawn()
	await wait(0.1)
	hero.position = Vector3(0, 3.1, -6)
	await wait(0.1)
	near(hero.position, Vector3(0, 3, -6), 0.01)
	hero.rotation.y = 1.0
	await wait(0.5)
	near(hero.rotation.y, 1.0, 0.001)


func test_the_game_takes_the_body_and_gives_it_back_with_a_velocity():
	ground()
	var hero = spawn()
	hero.suspend()
	hero.position = Vector3(0, 10, 0)
	await wait(0.5)
	check(hero.mode == &"host" and hero.position.y == 10, "to stay where the game put it")
	hero.velocity = Vector3(0, 10, 0)
	hero.resume()
	await wait(0.5)
	near(hero.position.y, 10 + 10 * 0.5 - 20 * 0.5 * 0.5 / 2, 0.05)


func test_a_rollback_plays_again_to_the_same_place():
	ground()
	wall(6.0)
	var hero = spawn()
	hero.set_physics_process(false)
	hero.stick = Vector2.UP
	await wait(0.1)
	var play = func(frames):
		for frame in frames:
			hero.step(1.0 / 60)
		return hero.transform
	play.call(90)
	var state = hero.save_state()
	var first = play.call(60)
	check(hero.mode == &"climb", "to be on the wall")
	check(hero.load_state(state) and hero.transform != first, "to go back")
	check(play.call(60) == first, "the same transform")
	check(not hero.load_state(state.slice(0, 20)), "a short state to be refused")
	expect_error("`state` is refused")
	check(hero.transform == first, "no change")


func test_bad_input_is_logged_once_and_leaves_it_as_it_was():
	ground()
	var hero = spawn()
	await wait(0.1)
	hero.force = Vector3(NAN, 0, 0)
	await wait(0.5)
	expect_error("`input.force` is NaN")
	hero.force = Vector3.ZERO
	hero.movement = Vector3.FORWARD
	await wait(0.5)
	check(hero.position.z < -0.5, "to walk on")


func test_a_signal_may_teleport_it_or_remove_what_it_holds():
	ground()
	var block = wall(6.0)
	var hero = spawn()
	var reasons = []
	hero.stick = Vector2.UP
	var on_began = func(action):
		check(hero.load_state(hero.save_state()), "a call from a signal to work")
		if action == &"climb":
			block.queue_free()
	hero.began.connect(on_began)
	hero.released.connect(reasons.append)
	hero.landed.connect(func(_speed): hero.position = Vector3(20, 0, 0))
	await wait(3)
	check(reasons == [&"surface_gone"], "to lose the wall, not %s" % [reasons])
	near(hero.position.x, 20, 0.01)
