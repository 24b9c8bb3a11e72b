extends "fixture.gd"

const RopeSwing = preload("res://rope_swing.gd")
const STEP = 1.0 / 60


class Tether:
	extends ClamberMove
	@export var platform: Node3D
	@export var is_meddling: bool
	var place: Vector3
	var steps: int

	func _propose(now):
		place = now.center
		steps = 0
		surface = platform
		return now.triggers == 4

	func _step(now):
		steps += 1
		velocity = (place + Vector3.UP - now.center) / now.dt
		check_in(get_parent())

	func check_in(hero):
		if is_meddling and hero.mode == &"custom":
			hero.step(STEP)


class Stepless:
	extends ClamberMove

	func _propose(_now):
		return true


## A character at rest, with its hands 4 m below the hook and 0.4 m to the side.
func swinger():
	var hook = Node3D.new()
	hook.position = Vector3(0, 10, 0)
	add_child(hook)
	var hero = spawn(Vector3(0.4, 6 - 0.85 - 0.92, 0))
	var swing = RopeSwing.new()
	swing.rope = hook
	hero.add_child(swing)
	hero.grab = true
	hero.set_physics_process(false)
	return hero


func test_a_rope_swings_with_the_period_of_a_pendulum_and_poses_the_hands():
	var hero = swinger()
	var model = Mannequin.new()
	var figure = ClamberFigure.new()
	model.add_child(figure)
	hero.add_child(model)
	var crossings = []
	for frame in 300:
		var side = hero.position.x
		hero.step(STEP)
		if side * hero.position.x < 0:
			crossings.append(frame * STEP)
		await get_tree().physics_frame
	check(hero.mode == &"custom", "to swing")
	near(crossings[2] - crossings[0], TAU * sqrt(4.0 / 20), 0.06)
	near(figure.get_output().joints.left_wrist.origin.y, 6.0, 0.2)


func test_its_state_is_rolled_back_with_the_character():
	var hero = swinger()
	var play = func():
		for frame in 30:
			hero.step(STEP)
		return hero.position
	play.call()
	var saved = hero.save_state()
	var first = play.call()
	hero.grab = false
	play.call()
	hero.get_children().back().length = 1.0
	hero.grab = true
	hero.load_state(saved)
	check(play.call() == first, "the same swing")


func test_its_points_ride_the_surface_that_it_holds():
	var platform = box(Vector3(9, 1, 9), Vector3(0, -0.5, 0), AnimatableBody3D.new())
	var hero = spawn()
	var tether = Tether.new()
	tether.platform = platform
	hero.add_child(tether)
	await wait(0.2)
	hero.trigger(2)
	await each_step(1, func(): platform.position.x += 2 * STEP)
	await wait(0.2)
	near(hero.position, Vector3(2, 1, 0), 0.1)
	check(tether.steps > 60, "an int that counts")
	tether.free()
	await wait(1)
	stands_at(hero, 0)


func test_a_script_that_is_wrong_is_named_and_the_character_is_left_as_it_was():
	ground()
	var hero = spawn()
	var broken = Stepless.new()
	hero.add_child(broken)
	await wait(0.2)
	expect_error("must have `_step(now)`")
	broken.free()
	var tether = Tether.new()
	tether.is_meddling = true
	hero.add_child(tether)
	# No move starts until the regrab delay is over.
	await wait(1)
	hero.trigger(2)
	await wait(0.05)
	errors.messages.assign(errors.messages.slice(0, 1))
	expect_error("may only read its character")
	hero.trigger(64)
	expect_error("from 0 to 63")


func test_a_behaviour_dashes_as_far_as_its_speed_and_time_say():
	ground()
	var dash = ClamberBehavior.new()
	dash.trigger = 1
	dash.duration = 0.25
	dash.velocity = Vector3(0, 0, 12)
	var hero = spawn()
	hero.behaviors.append(dash)
	var story = []
	hero.behavior_entered.connect(func(index): story.append(index))
	hero.behavior_exited.connect(func(index): story.append(index))
	await wait(0.2)
	hero.trigger(1)
	await wait(1)
	near(hero.position, Vector3(0, 0, -3), 0.02)
	check(story == [0, 0], "to begin and end, not %s" % [story])


func test_a_behaviour_is_stopped_on_the_way_to_a_goal():
	ground()
	var endless = ClamberBehavior.new()
	endless.trigger = 1
	endless.duration = 100
	var hero = spawn()
	hero.behaviors.append(endless)
	hero.routes = ClamberRoutes.new()
	add_child(hero.routes)
	await hero.routes.baked
	var exits = []
	hero.behavior_exited.connect(func(index): exits.append(index))
	hero.go_to(Vector3(20, 0, 0))
	hero.trigger(1)
	await wait(0.5)
	hero.stop_behavior = true
	await wait(0.1)
	check(exits == [0], "it to end, not %s" % [exits])
