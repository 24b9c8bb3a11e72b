extends "fixture.gd"
## Static bodies that move, or that have a constant surface velocity.


func test_a_constant_velocity_is_a_conveyor():
	for body in [StaticBody3D.new(), AnimatableBody3D.new()]:
		box(Vector3(60, 1, 60), Vector3(0, -0.5, 0), body).constant_linear_velocity = Vector3.RIGHT
		var hero = await drop_at(Vector3.ZERO)
		var start = hero.position
		await wait(1)
		near(hero.position - start, Vector3.RIGHT, 0.01)
		near(hero.velocity, Vector3.RIGHT, 0.01)
		body.free()
		hero.free()


func test_a_constant_angular_velocity_is_a_turntable():
	for body in [StaticBody3D.new(), AnimatableBody3D.new()]:
		box(Vector3(60, 1, 60), Vector3(0, -0.5, 0), body).constant_angular_velocity = Vector3.UP
		var hero = await drop_at(Vector3(3, 0, 0))
		var start = hero.transform
		await wait(1)
		near(hero.position, start.origin.rotated(Vector3.UP, 1.0), 0.01)
		near(hero.basis.z, start.basis.z.rotated(Vector3.UP, 1.0), 0.01)
		near(hero.velocity, Vector3.UP.cross(hero.position), 0.05)
		body.free()
		hero.free()


func static_and_csg(size, place):
	var csg = CSGBox3D.new()
	csg.use_collision = true
	csg.size = size
	csg.position = place + Vector3.BACK * 20
	add_child(csg)
	return [box(size, place), csg]


func slide(bodies, velocity, seconds):
	for frame in roundi(seconds * 60):
		for body in bodies:
			body.position += velocity / 60
		await wait(1.0 / 60)


func test_an_animated_static_body_or_csg_carries_and_gives_its_velocity():
	var decks = static_and_csg(Vector3(4, 1, 4), Vector3(0, -0.5, 0))
	var heroes = [spawn(), spawn(Vector3.BACK * 20)]
	await wait(0.5)
	await slide(decks, Vector3(3, 1, 0), 1)
	for at in 2:
		near(heroes[at].position, decks[at].position + Vector3.UP * 0.5, 0.01)
		near(heroes[at].velocity, Vector3(3, 1, 0), 0.01)


func test_an_animated_static_body_or_csg_pushes_however_thin_and_fast():
	ground()
	var gates = static_and_csg(Vector3(0.1, 6, 4), Vector3(-9, 3, 0))
	var heroes = [spawn(), spawn(Vector3.BACK * 20)]
	await wait(0.5)
	await slide(gates, Vector3.RIGHT * 40, 0.4)
	for at in 2:
		check(heroes[at].position.x > gates[at].position.x + 0.3, "to be ahead of the gate")


func test_a_static_body_that_is_put_somewhere_else_throws_nobody():
	var deck = ground()
	var hero = await drop_at(Vector3.ZERO)
	deck.position.x = 0.5
	hero.jump = true
	await wait(0.2)
	near(hero.velocity.x, 0, 0.001)
