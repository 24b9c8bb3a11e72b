extends "fixture.gd"
## The monkey test's actions. Each `act_` method is given a random node.

const Props = preload("props.gd")
const MAX_PROPS = 30

var hero
var level
var saved = PackedByteArray()
var rids = []


## A node of the level, the character, or its skeleton.
func random_node():
	var nodes = level.find_children("", "Node3D", true, false)
	nodes = nodes.filter(func(node): return not hero.is_ancestor_of(node))
	var own = [hero, hero, hero.get_child(0) if hero.get_child_count() else hero]
	return (own if nodes.is_empty() or randf() < 0.15 else nodes).pick_random()


func act_change_the_scene(_node):
	if is_instance_valid(level):
		if randf() < 0.9:
			return
		level.queue_free()
	level = Node3D.new()
	add_child(level)
	for part in [ground(), box(Vector3(4, 6, 4), Vector3(0, 3, -5))]:
		part.reparent(level)


func act_add(node):
	for count in mini(3, MAX_PROPS - level.get_child_count()):
		var body = Props.body()
		body.process_physics_priority = 2
		var parent = node if randf() < 0.2 else level
		body.position = Props.vector(3) + (hero.position if parent == level else Vector3.ZERO)
		if body.position.length() < 30:
			parent.add_child(body)
		else:
			body.free()


func act_add_a_shape(node):
	node.add_child(Props.shape_node())


func act_load_on_a_thread(_node):
	var scene = PackedScene.new()
	var body = ClamberCharacter.new()
	body.settings = ClamberSettings.new()
	body.position = Props.vector(9).abs()
	scene.pack(body)
	body.free()
	var thread = Thread.new()
	thread.start(scene.instantiate)
	level.add_child(thread.wait_to_finish())


func act_use_the_server(node):
	if rids.size() > 12 or (rids and randf() < 0.5):
		PhysicsServer3D.free_rid(rids.pop_at(randi() % rids.size()))
		return
	var shape = PhysicsServer3D.box_shape_create()
	PhysicsServer3D.shape_set_data(shape, Props.size())
	var body = PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, randi() % 3)
	PhysicsServer3D.body_add_shape(body, shape)
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	PhysicsServer3D.body_attach_object_instance_id(
		body, [node, Props].pick_random().get_instance_id()
	)
	rids += [shape, body]


func act_free(node):
	if node == hero and randf() < 0.8:
		return
	if randf() < 0.5:
		node.free()
	else:
		node.queue_free()


func act_take_out_and_put_back(node):
	var parent = node.get_parent()
	parent.remove_child(node)
	parent.add_child(node)


func act_reparent(node):
	var parent = [level, random_node()].pick_random()
	if node != parent and not node.is_ancestor_of(parent) and not node is Skeleton3D:
		node.reparent(parent, randf() < 0.8)


func act_move(node):
	node.position += Props.vector([0.1, 2].pick_random())
	node.rotate(Props.vector(1).normalized(), randf() * [0.01, 3].pick_random())


func act_animate(node):
	if node != hero and not hero.is_ancestor_of(node):
		var tween = node.create_tween().set_process_mode(randi() % 2)
		tween.tween_property(node, [^"position", ^"rotation"].pick_random(), Props.vector(3), 2)


func act_scale(node):
	var scales = [Vector3.ONE * randf_range(0.5, 2), Props.vector(2), Vector3.ZERO, Vector3.ONE]
	node.scale = scales.pick_random()


func act_disable(node):
	node.process_mode = [PROCESS_MODE_DISABLED, PROCESS_MODE_INHERIT].pick_random()
	if node is CollisionObject3D:
		node.disable_mode = randi() % 3


func act_edit(node):
	var values = {
		disabled = randf() < 0.5,
		shape = [null, Props.shape()].pick_random(),
		collision_layer = randi() % 4,
		freeze = randf() < 0.5,
		use_collision = randf() < 0.5,
		constant_linear_velocity = Props.vector(3),
		constant_angular_velocity = Props.vector(2),
		linear_velocity = Props.vector(20),
		sync_to_physics = randf() < 0.5,
		top_level = randf() < 0.2,
	}
	for property in values:
		if property in node and randf() < 0.5:
			node.set(property, values[property])
	if node is CollisionShape3D and node.shape:
		Props.edited(node.shape)


func act_mark(node):
	var mark = Props.MARKS.keys().pick_random()
	node.set_meta(mark, [null, Props.MARKS[mark]].pick_random())


func act_except(node):
	var pair = [node, hero]
	pair.shuffle()
	if node is PhysicsBody3D:
		pair[0].add_collision_exception_with([pair[1], pair[1], pair[0]].pick_random())
	var other = random_node()
	if node is PhysicsBody3D and other is CollisionObject3D:
		node.add_collision_exception_with(other)


func act_change_time(_node):
	get_tree().paused = randf() < 0.1
	Engine.time_scale = [0, 0.1, 1, 1, 1, 1, 4].pick_random()
	Engine.physics_ticks_per_second = [20, 60, 60, 144].pick_random()


func act_change_the_camera(node):
	var camera = Camera3D.new()
	node.add_child(camera)
	camera.make_current()
	hero.camera = [null, camera, node].pick_random()


func act_use_routes(node):
	if hero.routes == null or randf() < 0.1:
		hero.routes = ClamberRoutes.new()
		hero.routes.size = Vector3.ONE * 8
		hero.routes.process_physics_priority = 2
		level.add_child(hero.routes)
	[hero.routes.bake, hero.stop, hero.stop, hero.go_to.bind(node.position)].pick_random().call()


func act_on_the_character(_node):
	var up = [Vector3.UP, Vector3.UP, Vector3.UP, Props.vector(1)].pick_random()
	var actions = [
		func(): hero.velocity = [Props.vector(15), Vector3.INF].pick_random(),
		func(): hero.position.y += [1, 1, 1, 1e20].pick_random(),
		func(): hero.up_direction = up,
		func(): hero.look_at(hero.global_position + Props.vector(1)),
		func(): hero.settings = [null, ClamberSettings.new()].pick_random(),
		func(): saved = hero.save_state(),
		func(): return saved.is_empty() or hero.load_state(saved),
		func(): return hero.packet.is_empty() or hero.load_packet(hero.packet),
		func(): return [hero.is_on_wall(), hero.is_on_ceiling(), hero.get_output()],
		func(): hero.play_input(hero.take_input(), 0.01),
		func(): level.add_child(hero.duplicate(0)),
		func(): return hero.get_children(true).slice(0, 1).map(func(part): part.free()),
		hero.suspend,
		hero.resume,
		hero.resume,
	]
	actions.pick_random().call()
