extends "fixture.gd"

const Fixture = preload("fixture.gd")
const STEP = 1.0 / 60


## A peer's own world, with a wall 6 high.
func level(title):
	var viewport = SubViewport.new()
	viewport.name = title
	viewport.own_world_3d = true
	add_child(viewport)
	var scene = Fixture.new()
	scene.name = "Level"
	viewport.add_child(scene)
	scene.ground()
	scene.wall(6.0)
	return scene


## A server's level and each client's, connected over loopback.
func connected(clients):
	var levels = []
	var port = 0
	for index in clients + 1:
		var peer = ENetMultiplayerPeer.new()
		if index == 0:
			peer.set_bind_ip("127.0.0.1")
			peer.create_server(0)
			port = peer.host.get_local_port()
		else:
			peer.create_client("127.0.0.1", port)
		levels.append(level("Peer%d" % index))
		get_tree().set_multiplayer(SceneMultiplayer.new(), levels[index].get_path())
		levels[index].multiplayer.multiplayer_peer = peer
	while levels.any(func(scene): return scene.multiplayer.get_peers().size() < clients):
		await wait(STEP)
	return levels


func leave(levels):
	for scene in levels:
		var path = scene.get_path()
		var peer = scene.multiplayer.multiplayer_peer
		scene.free()
		get_tree().set_multiplayer(null, path)
		peer.close()


func story_of(hero):
	var story = []
	hero.began.connect(story.append)
	hero.mode_changed.connect(func(mode, _before): story.append(mode))
	return story


func test_a_save_keeps_an_up_direction_that_the_body_has_yet_to_turn_to():
	ground()
	var hero = spawn()
	await wait(0.1)
	hero.suspend()
	hero.up_direction = Vector3.RIGHT
	await wait(0.1)
	var saved = hero.save_state()
	hero.up_direction = Vector3.UP
	check(hero.load_state(saved), "to load")
	check(hero.up_direction == Vector3.RIGHT, "the saved up, not %s" % hero.up_direction)


func test_a_save_opens_in_a_level_that_is_built_again():
	var first = level("First")
	var hero = first.spawn()
	hero.stick = Vector2.UP
	await wait(2.5)
	var saved = hero.save_state()
	await wait(0.5)
	var later = hero.position
	first.free()
	# Without its last 12 bytes (step count, clip, move and buttons), it is a version 0.2 save.
	for bytes in [saved, saved.slice(0, -12)]:
		var loaded = level("Again").spawn()
		check(loaded.load_state(bytes), "to load")
		loaded.stick = Vector2.UP
		await wait(0.5 + STEP)
		check(loaded.mode == &"climb", "to climb on, not %s" % loaded.mode)
		near(loaded.position, later, 0.001)


func test_a_rollback_fires_no_signal_twice_and_a_loaded_game_fires_them_again():
	var hero = level("Only").spawn()
	hero.set_physics_process(false)
	hero.stick = Vector2.UP
	var story = story_of(hero)
	await wait(0.1)
	var saves = []
	for frame in 120:
		saves.append(hero.save_state())
		var back = mini(frame, 10)
		hero.load_state(saves[frame - back])
		for again in back + 1:
			hero.step(STEP)
		await wait(STEP)
	var once = [&"attach", &"climb", &"climb"]
	check(story == once, "each once, not %s" % [story])
	story.clear()
	hero.load_state(saves[0])
	hero.set_physics_process(true)
	await wait(2)
	check(story == [&"ground"] + once, "all again, not %s" % [story])


func test_a_synchronized_packet_shows_a_remote_climber_climbing():
	var levels = await connected(1)
	var heroes = []
	for scene in levels:
		var synchronizer = MultiplayerSynchronizer.new()
		synchronizer.name = "Synchronizer"
		synchronizer.replication_config = SceneReplicationConfig.new()
		synchronizer.replication_config.add_property(^".:packet")
		synchronizer.public_visibility = true
		heroes.append(ClamberCharacter.new())
		heroes[-1].name = "Hero"
		heroes[-1].add_child(synchronizer)
		scene.add_child(heroes[-1])
	var stories = heroes.map(story_of)
	heroes[0].stick = Vector2.UP
	await wait(3)
	check(heroes[1].is_puppet and heroes[1].mode == &"climb", "to climb, not %s" % heroes[1].mode)
	near(heroes[1].position, heroes[0].position, 0.15)
	await wait(4)
	stands_at(heroes[1], 6.0)
	check(stories[0] == stories[1], "one story, not %s" % [stories])
	leave(levels)


func test_a_puppet_moves_evenly_between_slow_packets():
	var hero = level("Near").spawn()
	var puppet = level("Far").spawn()
	hero.movement = Vector3.RIGHT
	var step_distance = ClamberSettings.new().mover_run_speed * STEP
	for frame in 240:
		if frame % 6 == 0:
			puppet.packet = hero.packet
		await wait(STEP)
		if frame > 120:
			near(puppet.get_position_delta(), Vector3.RIGHT * step_distance, 0.1 * step_distance)
	puppet.packet = hero.packet.slice(0, 20)
	expect_error("`packet` is refused")


func test_the_manual_predicts_on_a_client_and_obeys_the_server():
	var levels = await connected(2)
	var heroes = []
	for scene in levels:
		heroes.append(ClamberCharacter.new())
		heroes[-1].set_script(load("res://tests/predicted_player.gd"))
		heroes[-1].name = "Hero"
		heroes[-1].set_multiplayer_authority(levels[1].multiplayer.get_unique_id())
		scene.add_child(heroes[-1])
	var stories = heroes.map(story_of)
	await wait(0.2)
	heroes[0].position.x = 1
	Input.action_press("ui_up")
	await wait(7)
	Input.action_release("ui_up")
	await wait(1)
	for at in 3:
		stands_at(heroes[at], 6.0)
		near(heroes[at].position, heroes[0].position, 0.001)
		check(stories[at] == stories[0], "one story, not %s" % [stories])
	near(heroes[1].position.x, 1, 0.001)
	leave(levels)


func test_a_rollback_keeps_a_press_a_held_button_and_a_velocity():
	var hero = level("Only").spawn()
	hero.set_physics_process(false)
	for before in [func(): hero.jump = true, func(): hero.velocity.y = 12, func(): pass]:
		for frame in 120:
			hero.step(STEP)
		before.call()
		var saved = hero.save_state()
		var heights = []
		for run in 2:
			hero.load_state(saved)
			for frame in 10:
				hero.jump = frame < 5
				hero.step(STEP)
			heights.append(hero.position.y)
		check(heights[0] == heights[1] and heights[0] > 0.5, "one jump, not %s" % [heights])


func test_a_suspended_character_is_saved_and_shown_where_the_game_put_it():
	var hero = level("Near").spawn()
	var others = [level("Loaded").spawn(), level("Far").spawn()]
	hero.suspend()
	hero.position = Vector3(9, 3, 0)
	others[0].load_state(hero.save_state())
	others[1].packet = hero.packet
	await wait(0.5)
	for other in others:
		near(other.position, hero.position, 0.001)


func test_a_puppet_stays_on_a_lift_between_slow_packets():
	var scenes = [level("Near"), level("Far")]
	var lifts = scenes.map(func(scene): return scene.box(Vector3.ONE * 2, Vector3(9, 0, 9)))
	var heroes = scenes.map(func(scene): return scene.spawn(Vector3(9, 1, 9)))
	for frame in 180:
		if frame % 6 == 0:
			heroes[1].packet = heroes[0].packet
		for lift in lifts:
			lift.position.y += 4 * STEP * int(frame > 10)
		await wait(STEP)
		if frame > 120:
			near(heroes[1].position.y, lifts[1].position.y + 1, 4 * STEP + 0.01)


func test_a_packet_at_its_spawn_does_not_make_its_owner_a_puppet():
	var levels = await connected(1)
	var original = levels[0].spawn()
	await wait(0.1)
	for scene in levels:
		var hero = ClamberCharacter.new()
		hero.packet = original.packet
		scene.add_child(hero)
		await wait(0.1)
		check(hero.is_puppet != hero.is_multiplayer_authority(), "a puppet on the other peer alone")
	leave(levels)


## Release 0.3 saved it after 2.5 s of this climb. It must load for ever.
func test_a_save_of_v3_climbs_on():
	var hero = level("Only").spawn()
	check(hero.load_state(FileAccess.get_file_as_bytes("res://tests/v3.save")), "to load")
	check(hero.mode == &"climb" and hero.position.y > 2, "to be on the wall: %s" % hero.position)
	hero.stick = Vector2.UP
	await wait(4)
	stands_at(hero, 6.0)
