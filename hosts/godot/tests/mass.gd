extends "fixture.gd"
## Rigid bodies. The expected values come from momentum and statics.

const MASS = 80.0
## 1 + the default restitution.
const BOUNCE = 1.2


func rigid(mass, gravity_scale = 1.0):
	var body = RigidBody3D.new()
	body.mass = mass
	body.gravity_scale = gravity_scale
	body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	return body


func thrown(mass, speed):
	var shape = SphereShape3D.new()
	shape.radius = 0.2
	var ball = solid(shape, Vector3(0, 1, 3), rigid(mass, 0.0))
	ball.linear_velocity = Vector3.FORWARD * speed
	return ball


func a_collision_shares_momentum_by_mass():
	for case in [[0.1, 20.0], [8.0, 10.0], [200.0, 8.8], [2000.0, 6.0]]:
		var hero = await drop_at(Vector3.ZERO)
		var ball = thrown(case[0], case[1])
		var hits = []
		var touched = []
		hero.hit.connect(func(impulse): hits.append(impulse))
		ball.contact_monitor = true
		ball.max_contacts_reported = 4
		ball.body_entered.connect(func(body): touched.append(body))
		await wait(2.5 / case[1] + 4.0 / Engine.physics_ticks_per_second)
		var impulse = BOUNCE * case[1] * case[0] * MASS / (case[0] + MASS)
		near((ball.linear_velocity.z + case[1]) * case[0], impulse, 0.15 * impulse)
		near(hits[0] if hits else 0.0, impulse if case[0] > 1 else 0.0, 0.15 * impulse)
		check(hero in touched, "%s kg to signal the body" % case[0])
		check(case[0] > 1 or hero.position.length() < 0.005, "to stay put: %s" % hero.position)
		ball.free()
		hero.free()


func a_crate_is_pushed_at_a_steady_speed():
	var hero = await drop_at(Vector3.ZERO)
	var crate = box(Vector3(1, 0.8, 1), Vector3(0, 0.4, -2), rigid(8.0))
	hero.movement = Vector3.FORWARD
	await wait(1.5)
	var start = crate.position
	await wait(2)
	near(crate.position - start, Vector3.FORWARD * 3.0, 0.45)
	check(hero.get_output().contacts[0].surface == crate, "the crate among the contacts")
	crate.free()
	hero.free()


func a_raft_sinks_by_its_riders_weight():
	for mass in [40.0, 400.0]:
		var raft = box(Vector3(3, 0.4, 3), Vector3.UP * 3, rigid(mass, 0.0))
		raft.linear_damp = 4.0
		raft.can_sleep = false
		var hero = spawn(Vector3.UP * 3.2)
		var stiffness = 4000.0
		await each_step(
			5, func(): raft.apply_central_force(Vector3.DOWN * stiffness * (raft.position.y - 3))
		)
		var sunk = MASS * 9.8 / stiffness
		near(3 - raft.position.y, sunk, 0.15 * sunk)
		raft.free()
		hero.free()


func test_momentum_and_weight_are_right_at_any_rate():
	ground()
	for rate in [30, 144, 60]:
		Engine.physics_ticks_per_second = rate
		await wait(0.1)
		await a_collision_shares_momentum_by_mass()
		await a_crate_is_pushed_at_a_steady_speed()
		await a_raft_sinks_by_its_riders_weight()


func test_a_character_shoulders_another_aside():
	ground()
	var hero = spawn()
	var other = await drop_at(Vector3.FORWARD)
	hero.movement = Vector3.FORWARD
	await wait(2)
	check(hero.position.z < -4, "to get past: %s" % hero.position)
	check(other.position.z < -1.2 and other.position.x < -0.2, "to give way: %s" % other.position)


func test_chasers_that_move_and_slide_do_not_push_an_idle_character():
	ground()
	var hero = await drop_at(Vector3.ZERO)
	var small = SphereShape3D.new()
	small.radius = 0.2
	var chasers = [
		solid(CapsuleShape3D.new(), Vector3(0, 1.01, 3), CharacterBody3D.new()),
		solid(small, Vector3(3, 0.21, 0), CharacterBody3D.new())
	]
	var chase = func():
		for chaser in chasers:
			var toward = (hero.position - chaser.position).slide(Vector3.UP).normalized()
			chaser.velocity = toward * 3.0 + Vector3.DOWN
			chaser.move_and_slide()
	await each_step(6, chase)
	near(hero.position, Vector3.ZERO, 0.02)
	near(chasers[0].position.z, 0.5 + 0.3, 0.03)


func test_a_character_that_respawns_among_chasers_is_not_crushed_and_jumps():
	ground()
	var chasers = []
	for place in [Vector3.LEFT, Vector3.RIGHT, Vector3.BACK]:
		chasers.append(solid(CapsuleShape3D.new(), place * 0.6 + Vector3.UP, CharacterBody3D.new()))
	var hero = spawn()
	hero.crushed.connect(func(): check(false, "not to be crushed"))
	var chase = func():
		for chaser in chasers:
			chaser.velocity = (hero.position - chaser.position).slide(Vector3.UP).normalized() * 3.0
			chaser.move_and_slide()
	await each_step(0.5, chase)
	hero.jump = true
	await each_step(0.3, chase)
	check(hero.position.y > 0.8, "to jump: %s" % hero.position)
