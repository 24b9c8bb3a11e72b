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


func test_a_companion_stops_short_of_its_goal():
	var routes = tower_with_routes()
	await routes.baked
	var companion = spawn(Vector3(5, 0, 5))
	companion.routes = routes
	companion.go_to(Vector3(5, 0, -3), 2.0)
	await wait(4)
	check(companion.navigation == &"arrived", "to arrive, not %s" % companion.navigation)
	near(companion.position, Vector3(5, 0, -1), 0.15)


func test_a_goal_needs_routes_and_a_bake_can_be_abandoned():
	var routes = tower_with_routes()
	spawn(Vector3(5, 0, 5)).go_to(Vector3.ZERO)
	expect_error("`routes` must be set")
	await wait(0.1)
	check(not routes.is_baked(), "a bake under way")
	routes.free()


func test_every_short_trip_arrives_over_more_shapes_than_a_query_finds():
	var library = MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [BoxShape3D.new(), Transform3D()])
	var grid = GridMap.new()
	grid.cell_size = Vector3.ONE
	grid.mesh_library = library
	for cell in 3600:
		grid.set_cell_item(Vector3i(cell % 60 - 30, -1, floori(cell / 60.0) - 30), 0)
	add_child(grid)
	var routes = ClamberRoutes.new()
	add_child(routes)
	await routes.baked
	var guards = {}
	for trip in 49:
		var guard = spawn(Vector3(trip % 7 * 8 - 25, 0, floori(trip / 7.0) * 8 - 25))
		guard.routes = routes
		guards[guard] = guard.position + Vector3(2, 0, 2)
		guard.go_to(guards[guard])
	await wait(3)
	for guard in guards:
		near(guard.position, guards[guard], 0.5)


func test_world_boundaries_bake_upright_and_far_away():
	var wall_shape = WorldBoundaryShape3D.new()
	wall_shape.plane = Plane(Vector3.LEFT, -3010)
	solid(wall_shape)
	solid(WorldBoundaryShape3D.new())
	var routes = ClamberRoutes.new()
	routes.position.x = 3000
	routes.size = Vector3(30, 10, 30)
	add_child(routes)
	await routes.baked
	var guard = spawn(Vector3(3000, 0, 0))
	guard.routes = routes
	guard.go_to(Vector3(3008, 0, 5))
	await wait(5)
	near(guard.position, Vector3(3008, 0, 5), 0.5)


func test_a_failed_bake_says_so_and_a_journey_does_not_wait_for_it():
	var routes = tower_with_routes()
	routes.size.x = NAN
	var guard = spawn(Vector3(5, 0, 5))
	guard.routes = routes
	guard.go_to(Vector3(0, 5, 0))
	check("bounds" in await routes.bake_failed, "the reason")
	await wait(0.1)
	expect_error("the bake failed")
	check(guard.navigation == &"no_route", "no route, not %s" % guard.navigation)


func test_a_bake_is_for_the_limb_lengths_of_the_figures_that_use_it():
	var routes = tower_with_routes()
	await routes.baked
	var plain = routes.save()
	var guard = spawn(Vector3(5, 0, 5))
	var skeleton = Mannequin.new()
	skeleton.scale = Vector3.ONE * 0.6
	guard.add_child(skeleton)
	skeleton.add_child(ClamberFigure.new())
	guard.routes = routes
	await routes.baked
	check(routes.save() != plain, "another bake")
	guard.go_to(Vector3(0, 5, 0))
	await wait(15)
	near(guard.position, Vector3(0, 5, 0), 0.5)
