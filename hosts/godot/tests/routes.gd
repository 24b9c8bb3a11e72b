extends "fixture.gd"


func tower_with_routes():
	box(Vector3(12, 1, 12), Vector3(0, -0.5, 0))
	box(Vector3(4, 5, 4), Vector3(0, 2.5, 0))
	var routes = ClamberRoutes.new()
	add_child(routes)
	return routes


func arrives(routes, goal):
	var guard = spawn(Vector3(5, 0, 5))
	guard.routes = routes
	guard.go_to(goal)
	await wait(15)
	check(guard.navigation == &"arrived", "to arrive, not %s" % guard.navigation)
	near(guard.position, goal, 0.5)
	guard.free()


func test_a_guard_climbs_a_tower_by_a_bake_a_saved_bake_and_a_new_one():
	var routes = tower_with_routes()
	await routes.baked
	await arrives(routes, Vector3(0, 5, 0))

	var loaded = ClamberRoutes.new()
	loaded.saved = routes.save()
	add_child(loaded)
	await wait(0.1)
	check(loaded.get_links() == routes.get_links(), "the same links at once")
	await arrives(loaded, Vector3(0, 5, 0))

	box(Vector3(2, 3, 2), Vector3(-4, 1.5, 4))
	routes.bake()
	await routes.baked
	await arrives(routes, Vector3(-4, 3, 4))


func test_a_goal_needs_routes_and_a_bake_can_be_abandoned():
	var routes = tower_with_routes()
	spawn(Vector3(5, 0, 5)).go_to(Vector3.ZERO)
	logged("`routes` must be set")
	await wait(0.1)
	check(not routes.is_baked(), "a bake under way")
	routes.free()
