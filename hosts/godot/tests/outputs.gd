extends "fixture.gd"


## The output of each of the next steps.
func record(hero, seconds):
	var outputs = []
	for frame in roundi(seconds * 60):
		await wait(1.0 / 60)
		outputs.append(hero.get_output())
	return outputs


func test_a_mantle_gives_its_lip_landing_and_duration():
	ground()
	wall(2.0)
	var hero = spawn()
	hero.settings = ClamberSettings.new()
	hero.settings.climb_ledge_high_mantle_time = 1.5
	check(hero.get_output().climb.traversal == null, "no traversal at rest")
	hero.movement = Vector3.FORWARD
	var outputs = await record(hero, 3)
	var timed = outputs.filter(func(output): return output.climb.traversal != null)
	var first = timed[0].climb.traversal
	check(first.action == &"high_mantle" and first.phase == &"approach", "a mantle: %s" % first)
	check(timed.any(func(output): return output.climb.traversal.phase == &"cross"), "to cross")
	near(first.lip, Vector3(0, 2, -2), 0.03)
	near(first.landing.origin.y, 2.0, 0.01)
	near(first.landing.origin, timed[-1].root.origin, 0.05)
	near(first.duration, 1.5, 0.001)
	near(timed.size() / 60.0, 1.5, 2.0 / 60)
	near(timed[45].climb.traversal.progress, 0.5, 2.0 / 90)
	var began = timed[0].events[0]
	check(began.type == &"began" and began.action == &"high_mantle", "an event: %s" % began)
	check(outputs[-1].climb.traversal == null, "no traversal on top")


func test_a_climb_gives_its_blend_space_and_what_it_holds():
	ground()
	var block = wall(9.0)
	var hero = spawn()
	hero.stick = Vector2.UP
	await wait(2.5)
	hero.stick = Vector2.ZERO
	hero.wall_movement = Vector2.RIGHT
	await wait(0.5)
	var before = hero.position.x
	await wait(0.5)
	var climb = hero.get_output().climb
	check(climb.is_climbing and climb.action == &"climb" and not climb.braced, "to climb")
	check(climb.surface == block, "to hold the block")
	near(climb.speed, (hero.position.x - before) / 0.5, 0.01)
	near(climb.wall_velocity.x, ClamberSettings.new().climb_wall_speed, 0.01)
	near(climb.direction_degrees, 90, 0.5)


func test_a_hang_against_a_wall_is_braced():
	ground()
	wall(4.0)
	var hero = spawn()
	hero.stick = Vector2.UP
	hero.grab = true
	while hero.action != &"hang" and hero.position.y < 3.9:
		await wait(1.0 / 60)
	var output = hero.get_output()
	check(output.mode == &"hang" and output.climb.braced, "a braced hang, not %s" % output.mode)


func test_a_right_turn_gives_its_rate_lean_and_remaining_angle():
	var floor_body = ground()
	var hero = spawn()
	hero.movement = Vector3.FORWARD
	await wait(1)
	var running = hero.get_output()
	check(running.gait == &"run" and not running.crouched, "to run")
	check(running.ground.surface == floor_body, "to stand on the floor")
	near(running.local_velocity, Vector3(0, 0, ClamberSettings.new().mover_run_speed), 0.01)
	near(running.speed, ClamberSettings.new().mover_run_speed, 0.01)
	hero.movement = Vector3.RIGHT
	var turned = 0.0
	var lean = 0.0
	for output in await record(hero, 1.5):
		turned += output.turn.yaw_rate / 60
		lean = maxf(lean, output.turn.lean)
		near(output.turn.remaining_angle, output.turn.forward.angle_to(Vector3.RIGHT), 0.01)
	near(turned, PI / 2, 0.01)
	check(lean > 0.02 and lean <= ClamberSettings.new().turn_max_lean, "a lean, not %s" % lean)


func test_the_figure_gives_its_joints_and_feet():
	ground()
	var hero = spawn(Vector3(3, 0, 0))
	var skeleton = Mannequin.new()
	var figure = ClamberFigure.new()
	hero.add_child(skeleton)
	skeleton.add_child(figure)
	check(figure.get_output().is_empty(), "nothing before the first pose")
	await wait(1)
	var output = figure.get_output()
	near(output.joints.pelvis.origin.x, 3.0, 0.03)
	check(output.joints.left_ankle.origin.x < 3.0, "the left foot on the left")
	check(output.feet.feet.all(func(foot): return foot.planted), "both feet down")
