extends "fixture.gd"

## The bones in world space, as the last frame drew them.
var drawn = {}


func add_figure(hero, model, skeleton):
	var figure = ClamberFigure.new()
	hero.add_child(model)
	skeleton.add_child(figure)
	skeleton.skeleton_updated.connect(record_bones.bind(skeleton))
	return figure


func record_bones(skeleton):
	var origin = skeleton.get_global_transform_interpolated()
	for bone in skeleton.get_bone_count():
		drawn[skeleton.get_bone_name(bone)] = (origin * skeleton.get_bone_global_pose(bone)).origin


func mannequin(hero):
	var skeleton = Mannequin.new()
	return add_figure(hero, skeleton, skeleton)


func climbs_by_hand(hero, hands, hips):
	ground()
	wall(9.0)
	hero.stick = Vector2.UP
	await wait(2.5)
	hero.stick = Vector2.ZERO
	await wait(1)
	for hand in hands:
		near(drawn[hand].z, -2.0, 0.12)
	var figure = hero.find_children("", "ClamberFigure", true, false)[0]
	near(figure.get_output().limbs.hands[0].position.z, -2.0, 0.01)
	check(drawn[hands[0]].x < drawn[hands[1]].x, "the left hand on the left")
	check(drawn[hips[0]].x < drawn[hips[1]].x, "to face the wall")


func test_hands_hold_the_wall_whichever_way_the_model_faces():
	for turn in [0.0, PI]:
		var hero = spawn()
		mannequin(hero).get_parent().rotation.y = turn
		await climbs_by_hand(hero, ["LeftHand", "RightHand"], ["LeftUpperLeg", "RightUpperLeg"])
		hero.free()


func test_each_foot_finds_its_own_ground_and_steps_are_signalled():
	ground()
	box(Vector3(2, 0.2, 2), Vector3(-1.02, 0.1, 0))
	var hero = spawn(Vector3(0, 0.2, 0))
	var steps = []
	mannequin(hero).footstep.connect(func(foot, _at, _normal, _on, _tag): steps.append(foot))
	await wait(1.5)
	near(drawn["LeftFoot"].y - drawn["RightFoot"].y, 0.2, 0.02)
	hero.movement = Vector3.FORWARD * 0.4
	await wait(3)
	check(steps.count(0) > 1 and absi(steps.count(0) - steps.count(1)) <= 1, "%s" % [steps])


func test_between_steps_a_rider_is_drawn_with_its_feet_still_on_the_platform():
	Engine.physics_ticks_per_second = 11
	var deck = box(Vector3(8, 1, 8), Vector3(0, -0.5, 0), AnimatableBody3D.new())
	var hero = spawn()
	mannequin(hero)
	var tween = deck.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(deck, ^"position", Vector3(20, 20, 0), 10)
	await wait(2)
	var places = {}
	var feet = []
	var note = func():
		places[drawn["LeftFoot"]] = true
		feet.append(deck.get_global_transform_interpolated().inverse() * drawn["LeftFoot"])
	hero.get_child(0).skeleton_updated.connect(note)
	await wait(1)
	Engine.physics_ticks_per_second = 60
	check(places.size() > 50, "a new place in each frame, not %d" % places.size())
	for foot in feet:
		near(foot, feet[0], 0.01)
	near(feet[0].y, 0.5 + 0.09, 0.01)


func test_bones_of_any_names_are_found_by_their_shape_or_by_a_bone_map():
	for is_mapped in [false, true]:
		var hero = spawn()
		var figure = mannequin(hero)
		var skeleton = figure.get_parent()
		var map = BoneMap.new()
		map.profile = SkeletonProfileHumanoid.new()
		for bone in skeleton.get_bone_count():
			map.set_skeleton_bone_name(skeleton.get_bone_name(bone), "os_%d" % bone)
			skeleton.set_bone_name(bone, "os_%d" % bone)
		figure.bone_map = map if is_mapped else null
		var names = [&"LeftHand", &"RightHand", &"LeftUpperLeg", &"RightUpperLeg"]
		names = names.map(func(bone): return String(map.get_skeleton_bone_name(bone)))
		await climbs_by_hand(hero, names.slice(0, 2), names.slice(2))
		hero.free()


func test_a_new_bone_map_binds_it_again():
	ground()
	var figure = mannequin(spawn())
	var skeleton = figure.get_parent()
	var map = BoneMap.new()
	map.profile = SkeletonProfileHumanoid.new()
	# The map puts each wrist on a spare bone, 5 cm past the mannequin's own.
	for side in ["Left", "Right"]:
		var spare = skeleton.add_bone("os_%d" % skeleton.get_bone_count())
		skeleton.set_bone_parent(spare, skeleton.find_bone(side + "LowerArm"))
		skeleton.set_bone_rest(spare, Transform3D(Basis(), Vector3.DOWN * 0.32))
		skeleton.reset_bone_pose(spare)
		map.set_skeleton_bone_name(side + "Hand", skeleton.get_bone_name(spare))
		map.set_skeleton_bone_name(side + "Eye", side + "Hand")
	for case in [[null, 0.27], [map, 0.32]]:
		figure.bone_map = case[0]
		await wait(0.5)
		var joints = figure.get_output().joints
		near(joints.left_elbow.origin.distance_to(joints.left_wrist.origin), case[1], 0.01)


func test_a_skeleton_that_is_no_humanoid_is_logged():
	var skeleton = Skeleton3D.new()
	skeleton.add_bone("tail")
	ground()
	add_figure(spawn(), skeleton, skeleton)
	await wait(0.2)
	expect_error("Give it a `bone_map`: the bones are tail")


## An idle with the right arm level, and a slide of 2 m in a second.
func library():
	var clips = AnimationLibrary.new()
	for clip_name in [&"Idle", &"Slide"]:
		var clip = Animation.new()
		clip.add_track(Animation.TYPE_ROTATION_3D)
		clip.track_set_path(0, ^".:RightUpperArm")
		clip.rotation_track_insert_key(0, 0, Quaternion(Vector3.RIGHT, PI / 2))
		clip.add_track(Animation.TYPE_POSITION_3D)
		clip.track_set_path(1, ^".:Hips")
		for time in 2:
			var ahead = 2.0 * time * int(clip_name == &"Slide")
			clip.position_track_insert_key(1, time, Vector3(0, 0.92, -ahead))
		clips.add_animation(clip_name, clip)
	return clips


func test_a_library_plays_and_a_one_shot_moves_the_body_and_is_saved_with_it():
	ground()
	var hero = spawn()
	var figure = mannequin(hero)
	var ends = []
	figure.animations = library()
	figure.finished.connect(func(clip): ends.append(clip))
	check(not figure.play("Rol"), "an unknown clip to be refused")
	expect_error("`Rol` is not played")
	await wait(1)
	near(drawn["RightHand"] - drawn["RightUpperArm"], Vector3(0, 0, -0.56), 0.02)
	hero.movement = Vector3.RIGHT
	check(figure.play("Slide") and figure.get_playing() == &"Slide", "it to play")
	await wait(0.5)
	var saved = hero.save_state()
	hero.movement = Vector3.ZERO
	for attempt in 2:
		await wait(1)
		near(hero.position, Vector3(0, 0, -2), 0.03)
		hero.load_state(saved)
	check(ends == [&"Slide", &"Slide"], "%s" % [ends])


func test_a_game_keeps_an_arm_out_of_a_climb_and_puts_a_hand_on_a_node():
	ground()
	wall(9.0)
	var hero = spawn()
	var figure = mannequin(hero)
	var rope = Marker3D.new()
	add_child(rope)
	rope.position = Vector3(0.3, 1.6, -0.4)
	figure.right_hand_target = rope.get_path()
	figure.left_arm_weight = 0
	await wait(1)
	near(drawn["RightHand"].distance_to(rope.position), 0.085, 0.01)
	rope.free()
	hero.stick = Vector2.UP
	await wait(2.5)
	hero.stick = Vector2.ZERO
	await wait(1)
	near(drawn["RightHand"].z, -2.0, 0.12)
	check(drawn["LeftHand"].y < drawn["LeftUpperArm"].y - 0.3, "the left arm to hang")


func test_real_rigs_run_with_their_own_libraries():
	var ankles = {
		"humanoid/AnimationLibrary_Godot_Standard.gltf": "DEF-foot.L",
		"knight/Knight.glb": "foot.l",
		"robot/player.glb": "l-foot",
	}
	ground()
	for file in ankles if OS.has_environment("CLAMBER_DATA") else {}:
		var model = load_rig(file)
		var hero = spawn()
		var figure = add_figure(hero, model, model.find_children("", "Skeleton3D", true, false)[0])
		var player = model.find_children("", "AnimationPlayer", true, false)[0]
		figure.animations = player.get_animation_library(&"")
		hero.stick = Vector2.UP
		var ankle_offsets = []
		for frame in 90:
			await wait(1.0 / 60)
			ankle_offsets.append(drawn.get(ankles[file], Vector3.ZERO).z - hero.position.z)
			check(frame < 5 or not figure.get_output().is_empty(), "%s to be posed" % file)
		check(
			ankle_offsets.slice(40).max() - ankle_offsets.slice(40).min() > 0.3,
			"%s to stride" % file
		)
		hero.free()


func load_rig(file):
	var document = GLTFDocument.new()
	var state = GLTFState.new()
	document.append_from_file(OS.get_environment("CLAMBER_DATA") + "/rigs/" + file, state)
	return document.generate_scene(state)


func test_real_rigs_climb_over_their_own_clips():
	var rigs = {
		"humanoid/AnimationLibrary_Godot_Standard.gltf": ["DEF-hand.L", "DEF-hand.R", "DEF-thigh."],
		"knight/Knight.glb": ["wrist.l", "wrist.r", "upperleg."],
	}
	if not OS.has_environment("CLAMBER_DATA"):
		print("Skipped, as it needs the rigs in CLAMBER_DATA.")
		return
	for file in rigs:
		var model = load_rig(file)
		var hero = spawn()
		add_figure(hero, model, model.find_children("", "Skeleton3D", true, false)[0]).walk_weight = 0
		var player = model.find_children("", "AnimationPlayer", true, false)[0]
		var tree = AnimationTree.new()
		tree.tree_root = AnimationNodeAnimation.new()
		tree.tree_root.animation = "Idle" if player.has_animation("Idle") else "Idle_Loop"
		tree.anim_player = player.get_path()
		model.add_child(tree)
		var hands = rigs[file].slice(0, 2)
		await climbs_by_hand(hero, hands, hands.map(func(hand): return rigs[file][2] + hand[-1]))
		hero.free()


func test_the_whole_of_a_model_that_faces_back_is_turned_but_not_a_camera():
	ground()
	var hero = spawn()
	var pivot = Node3D.new()
	var model = Node3D.new()
	var skeleton = Mannequin.new()
	var muzzle = Marker3D.new()
	var camera = Camera3D.new()
	skeleton.rotation.y = PI
	muzzle.position = Vector3(0, 1, 0.5)
	for pair in [[pivot, model], [pivot, camera], [model, skeleton], [model, muzzle]]:
		pair[0].add_child(pair[1])
	add_figure(hero, pivot, skeleton)
	await wait(0.2)
	near(muzzle.global_position, Vector3(0, 1, -0.5), 0.001)
	near(camera.global_basis.z, Vector3.BACK, 0.001)


func test_a_teleport_from_a_wall_shows_a_standing_figure_at_once():
	var hero = spawn()
	mannequin(hero)
	await climbs_by_hand(hero, ["LeftHand", "RightHand"], ["LeftUpperLeg", "RightUpperLeg"])
	hero.position = Vector3(9, 0, 9)
	await wait(2.0 / 60)
	var at_once = drawn.duplicate()
	await wait(2)
	for bone in drawn:
		near(at_once[bone], drawn[bone], 0.05)


func test_a_model_that_grows_from_nothing_is_measured_at_its_full_size():
	var hero = spawn()
	var skeleton = mannequin(hero).get_parent()
	skeleton.scale = Vector3.ONE * 1e-4
	create_tween().tween_property(skeleton, ^"scale", Vector3.ONE, 0.3)
	await climbs_by_hand(hero, ["LeftHand", "RightHand"], ["LeftUpperLeg", "RightUpperLeg"])


func test_it_is_posed_less_often_far_from_the_camera_and_behind_it():
	ground()
	var camera = Camera3D.new()
	add_child(camera)
	for case in [[5.0, 60], [200.0, 15], [-9.0, 30]]:
		var hero = spawn()
		var skeleton = mannequin(hero).get_parent()
		var knee = skeleton.find_bone("LeftLowerLeg")
		var bends = {}
		camera.position = Vector3(0, 1, case[0])
		hero.movement = Vector3.RIGHT * 0.3
		await wait(0.5)
		skeleton.skeleton_updated.connect(
			func(): bends[skeleton.get_bone_pose_rotation(knee)] = true
		)
		await wait(1)
		near(bends.size(), case[1], 1)
		hero.free()
