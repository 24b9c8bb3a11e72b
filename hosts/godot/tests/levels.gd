extends "fixture.gd"


func test_every_kind_of_shape_is_stood_on_at_its_true_height():
	var heights = HeightMapShape3D.new()
	heights.map_width = 3
	heights.map_depth = 3
	heights.map_data = PackedFloat32Array([1, 1, 1, 1, 1, 1, 1, 1, 1])
	var plane = WorldBoundaryShape3D.new()
	plane.plane = Plane(Vector3.UP, 0.25)
	var tops = {
		BoxShape3D.new(): 0.5,
		SphereShape3D.new(): 0.5,
		CapsuleShape3D.new(): 1.0,
		CylinderShape3D.new(): 1.0,
		BoxMesh.new().create_convex_shape(): 0.5,
		BoxMesh.new().create_trimesh_shape(): 0.5,
		heights: 1.0,
	}
	for shape in tops:
		for size in [1.0, 3.0]:
			var body = solid(shape)
			body.scale = Vector3.ONE * size
			var hero = await drop_at(Vector3(0, 5, 0))
			stands_at(hero, tops[shape] * size)
			body.free()
			hero.free()
	solid(plane)
	stands_at(await drop_at(Vector3(30, 5, 0)), 0.25)


func test_a_height_map_is_triangulated_as_the_engine_does_it():
	var heights = HeightMapShape3D.new()
	heights.map_data = PackedFloat32Array([0, 0.1, 0.2, 0])
	solid(heights).scale = Vector3.ONE * 10
	for place in [Vector3(-2, 5, -2), Vector3(1, 5, 3)]:
		var hero = await drop_at(place)
		var ray = PhysicsRayQueryParameters3D.create(place, place + Vector3.DOWN * 9, 1, [hero])
		var hit = get_world_3d().direct_space_state.intersect_ray(ray)
		near(hero.position.y, hit.position.y + 0.32 * (1 / hit.normal.y - 1), 0.01)


func test_a_character_that_starts_on_csg_neither_falls_nor_lands():
	var slab = CSGBox3D.new()
	slab.use_collision = true
	slab.size = Vector3(10, 1, 10)
	slab.position.y = -0.5
	add_child(slab)
	var hero = spawn()
	var modes = []
	hero.mode_changed.connect(func(mode, _before): modes.append(mode))
	await wait(0.5)
	check(modes.is_empty(), "no change of mode, not %s" % [modes])
	stands_at(hero, 0.0)


func test_csg_and_grid_maps_are_climbed_and_their_changes_are_seen():
	var library = MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [BoxMesh.new().create_trimesh_shape(), Transform3D()])
	var grid = GridMap.new()
	grid.cell_size = Vector3.ONE
	grid.mesh_library = library
	for cell in 400:
		grid.set_cell_item(Vector3i(cell % 20 - 10, -1, floori(cell / 20.0) - 10), 0)
	add_child(grid)
	var block = CSGBox3D.new()
	block.use_collision = true
	block.size = Vector3(6, 8, 30)
	block.position.z = -17
	add_child(block)
	await wait(0.1)
	var hero = spawn()
	hero.stick = Vector2.UP
	await wait(6)
	stands_at(hero, 4.0)
	hero.stick = Vector2.ZERO
	block.size.y = 4
	await wait(1.5)
	stands_at(hero, 2.0)


func test_a_shape_that_is_resized_or_disabled_is_followed():
	ground()
	var shape_node = wall(4.0).get_child(0)
	var hero = await drop_at(Vector3(0, 4, -6))
	shape_node.shape.size.y = 2
	await wait(1)
	stands_at(hero, 3.0)
	shape_node.disabled = true
	await wait(1)
	stands_at(hero, 0.0)


func test_a_house_of_separate_one_sided_faces_is_climbed():
	ground()
	var face = PlaneMesh.new()
	face.size = Vector2(4, 4)
	solid(face.create_trimesh_shape(), Vector3(0, 2, -2)).rotation.x = PI / 2
	face.size.y = 40
	solid(face.create_trimesh_shape(), Vector3(0, 4, -22))
	var hero = spawn()
	hero.stick = Vector2.UP
	await wait(6)
	stands_at(hero, 4.0)


func test_a_crowd_of_small_shapes_hides_no_wall():
	var cobbles = PlaneMesh.new()
	cobbles.size = Vector2(6, 6)
	cobbles.subdivide_width = 99
	cobbles.subdivide_depth = 99
	var body = solid(cobbles.create_trimesh_shape())
	for index in 100:
		var post = CollisionShape3D.new()
		post.shape = BoxShape3D.new()
		post.shape.size = Vector3(0.02, 4, 0.02)
		post.position = Vector3(index * 0.02 - 1, 2, -2.01)
		body.add_child(post)
	var hero = spawn()
	hero.permissions = 0
	hero.movement = Vector3.FORWARD
	await wait(2)
	near(hero.position, Vector3(0, 0, -2 + 0.32), 0.02)


func test_marks_come_from_groups_metadata_extras_and_ancestors():
	ground()
	var block = wall(6.0)
	var marks = [
		func(): add_to_group(&"clamber_unclimbable"),
		func(): block.set_meta(&"clamber_allows", "stand, hang"),
		func(): block.set_meta(&"extras", {"clamber_holds": 1.0}),
	]
	for mark in marks:
		mark.call()
		var hero = spawn()
		hero.stick = Vector2.UP
		await wait(1.5)
		stands_at(hero, 0.0)
		check(hero.refusal == &"unclimbable", "a refusal, not %s" % hero.refusal)
		hero.free()
		remove_from_group(&"clamber_unclimbable")
		block.set_meta(&"clamber_allows", null)


func test_a_bad_mark_is_logged_once():
	ground().set_meta(&"clamber_friction", "ice")
	stands_at(await drop_at(Vector3.ZERO), 0.0)
	expect_error("`clamber_friction` must be a number from 0 to 100")


func test_water_that_has_no_inside_is_named():
	ground()
	var pond = MeshInstance3D.new()
	pond.name = "Pond"
	pond.mesh = PlaneMesh.new()
	pond.add_to_group(&"clamber_water")
	add_child(pond)
	await drop_at(Vector3.ZERO)
	expect_error("Pond: it is marked as water")


func test_a_mark_on_one_shape_of_a_body_is_named():
	ground().get_child(0).add_to_group(&"clamber_ladder")
	await drop_at(Vector3.ZERO)
	expect_error("a mark on one part of a body is not read")


func test_a_marked_area_is_water_and_another_is_not():
	ground()
	var pool = box(Vector3(9, 4, 9), Vector3(0, 2, 0), Area3D.new())
	var hero = await drop_at(Vector3.ZERO)
	stands_at(hero, 0.0)
	pool.add_to_group(&"clamber_water")
	await wait(1)
	check(hero.mode == &"swim", "to swim")
	near(hero.water_depth, 4 - hero.position.y, 0.05)


func test_water_may_be_on_no_layer_and_flow_by_a_list_from_blender():
	ground()
	var pool = box(Vector3(60, 4, 60), Vector3(0, 2, 0), Area3D.new())
	pool.collision_layer = 0
	pool.set_meta(&"extras", {"clamber_water": 1, "clamber_current": [2.0, 0, 0]})
	var hero = await drop_at(Vector3.ZERO)
	await wait(2)
	check(hero.mode == &"swim", "to swim")
	near(hero.velocity.x, 2.0, 0.05)


func test_a_world_boundary_has_no_end():
	solid(WorldBoundaryShape3D.new())
	for x in [1001, -5000]:
		stands_at(await drop_at(Vector3(x, 3, 0)), 0.0)


func test_a_world_boundary_that_is_flung_out_of_range_is_left_out():
	ground()
	solid(WorldBoundaryShape3D.new()).position.y = 3e9
	stands_at(await drop_at(Vector3(0, 3, 0)), 0.0)


func test_a_one_sided_face_blocks_only_from_its_front_though_its_mesh_is_found():
	var shape = ConcavePolygonShape3D.new()
	var faces = PlaneMesh.new().get_faces()
	var upright = Transform3D(Basis(Vector3.RIGHT, PI / 2).scaled(Vector3.ONE * 9), Vector3.ZERO)
	shape.set_faces(Transform3D().scaled(Vector3.ONE * 30) * faces + upright * faces)
	solid(shape)
	var hero = spawn(Vector3(0, 0, -2))
	hero.permissions = 0
	for way in [Vector3.BACK, Vector3.FORWARD]:
		hero.movement = way
		await wait(2)
		stands_at(hero, 0.0)
		check(hero.position.z > 0.3, "to be in front")
	await wait(1)
	near(hero.position.z, 0.32, 0.01)


func test_a_cell_that_is_moved_within_its_octant_is_met_where_it_now_is():
	var map = GridMap.new()
	var cube = BoxShape3D.new()
	cube.size = Vector3.ONE * 2
	map.mesh_library = MeshLibrary.new()
	map.mesh_library.create_item(0)
	map.mesh_library.set_item_mesh(0, BoxMesh.new())
	map.mesh_library.set_item_shapes(0, [cube, Transform3D.IDENTITY])
	for cell in [Vector3i(0, 0, 0), Vector3i(1, 0, 0), Vector3i(2, 0, 0), Vector3i(7, 7, 7)]:
		map.set_cell_item(cell, 0)
	add_child(map)
	var hero = await drop_at(Vector3(1, 2, 1))
	map.set_cell_item(Vector3i(7, 7, 7), GridMap.INVALID_CELL_ITEM)
	map.set_cell_item(Vector3i(2, 1, 0), 0)
	hero.permissions = 0
	hero.movement = Vector3.RIGHT
	await wait(1.5)
	near(hero.position.x, 4 - 0.32, 0.01)


func test_a_floor_that_goes_between_two_characters_steps_is_gone_for_the_second():
	for change in [func(it): it.free(), func(it): it.collision_layer = 0]:
		var deck = ground()
		var heroes = [spawn(), spawn(Vector3.RIGHT)]
		await wait(0.5)
		heroes[0].step(0.01)
		change.call(deck)
		heroes[1].step(0.01)
		check(heroes[0].mode == &"ground" and heroes[1].mode == &"air", "only the second to fall")
		for hero in heroes:
			hero.free()


func test_a_large_mesh_that_is_edited_before_it_is_met_is_met_as_it_then_is():
	var terrain = HeightMapShape3D.new()
	terrain.map_width = 64
	terrain.map_depth = 64
	solid(terrain, Vector3(100, 0, 0))
	ground()
	await drop_at(Vector3.ZERO)
	var heights = terrain.map_data
	heights.fill(1.0)
	terrain.map_data = heights
	stands_at(await drop_at(Vector3(100, 2, 0)), 1.0)
