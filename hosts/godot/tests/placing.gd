extends "fixture.gd"
## Writes to the character's transform, and to those of its parent and its floor.


func climber():
	ground()
	var block = wall(12.0)
	var hero = spawn()
	hero.stick = Vector2.UP
	await wait(2.5)
	hero.stick = Vector2.ZERO
	await wait(0.5)
	return [hero, block]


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


func test_a_portal_keeps_its_speed_and_a_respawn_on_the_ground_is_no_landing():
	ground()
	var hero = spawn(Vector3(0, 50, 0))
	hero.landed.connect(func(speed): check(speed < 1, "no landing at %s" % speed))
	await wait(0.5)
	var speed = hero.velocity.y
	hero.position.x += 10
	await wait(0.5)
	near(hero.velocity.y, speed - 20 * 0.5, 0.01)
	hero.position = Vector3.ZERO
	await wait(0.1)
	stands_at(hero, 0.0)


func test_it_gets_out_of_a_seat_where_the_car_has_got_to():
	ground()
	var car = Node3D.new()
	add_child(car)
	var hero = spawn()
	await wait(0.1)
	hero.set_physics_process(false)
	hero.reparent(car)
	await each_step(1, func(): car.position.x += 0.25)
	hero.reparent(self)
	hero.set_physics_process(true)
	await wait(0.1)
	near(hero.position, Vector3(15, 0, 0), 0.01)


func test_it_goes_with_a_parent_that_is_put_elsewhere_with_or_without_the_level():
	var hero = (await climber())[0]
	var held = hero.position
	position.x -= 500
	await wait(0.1)
	check(hero.mode == &"climb", "to hold on through a shift of the origin")
	near(hero.position, held, 0.001)
	hero.let_go = true
	await wait(0.1)
	position.x += 500
	await wait(2)
	stands_at(hero, 0.0)
	var wrapper = Node3D.new()
	add_child(wrapper)
	hero.reparent(wrapper)
	wrapper.position.x = 9
	await wait(0.1)
	near(hero.global_position.x, 9, 0.01)


func test_a_floor_that_is_put_far_away_leaves_it_behind():
	ground()
	for body in [StaticBody3D.new(), AnimatableBody3D.new()]:
		var tile = box(Vector3.ONE * 2, Vector3(0, 1, 0), body)
		var hero = await drop_at(Vector3(0, 2, 0))
		tile.position = Vector3(500, -100, 0)
		await wait(1)
		near(hero.position, Vector3.ZERO, 0.01)
		hero.free()
