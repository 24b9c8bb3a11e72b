extends "monkey_actions.gd"
## The monkey's scene, with a character that roams it.

## The collision layer of a distant floor that the monkey never edits.
const SAFE_LAYER = 1 << 20
const SAFE_PLACE = Vector3(500, 100, 0)

var error_log
var modes = {}
var acts = get_script().get_script_method_list().filter(
	func(it): return it.name.begins_with("act_")
)


## Runs just before or just after clamber's nodes, so that errors in between are blamed on them.
class Bracket:
	extends SkeletonModifier3D
	var error_log
	var opens = false

	func _physics_process(_delta):
		error_log.is_ours_running = opens

	func _process_modification_with_delta(_delta):
		error_log.is_ours_running = opens


func bracket(opens):
	var node = Bracket.new()
	node.error_log = error_log
	node.opens = opens
	node.process_physics_priority = 1 if opens else 3
	return node


func _ready():
	box(Vector3(40, 1, 40), SAFE_PLACE + Vector3.DOWN * 0.5).collision_layer = SAFE_LAYER
	for opens in [true, false]:
		add_child(bracket(opens))
		get_child(-1).process_mode = PROCESS_MODE_ALWAYS


func play():
	if not is_instance_valid(level):
		act_change_the_scene(null)
	if not is_instance_valid(hero) or not hero.is_inside_tree():
		replace_hero()
	modes[hero.mode] = true
	# Degenerate shapes can send a rigid body to NaN, and Godot Physics' own solver crashes on that.
	for body in level.find_children("", "RigidBody3D", true, false):
		if not body.transform.is_finite():
			body.queue_free()
	if randf() < 0.05:
		hero.stick = Vector2.from_angle(randf() * TAU) * int(randf() < 0.9)
		for key in [&"jump", &"sprint", &"crouch", &"grab", &"let_go", &"jump_away"]:
			hero.set(key, randf() < 0.15)
	if not hero.global_position.length() < 25 and hero.global_basis.determinant() != 0:
		hero.global_position = Props.vector(5).abs()
	if randf() < 0.3:
		call(acts.pick_random().name, random_node())


func replace_hero():
	if is_instance_valid(hero):
		hero.free()
	hero = ClamberCharacter.new()
	hero.process_physics_priority = 2
	var skeleton = Mannequin.new()
	for part in [bracket(true), ClamberFigure.new(), bracket(false)]:
		part.ready.connect(part.set_physics_process.bind(false))
		skeleton.add_child(part)
	hero.add_child(skeleton)
	add_child(hero)


## Undoes only the edits that legitimately stop a character, and returns whether it then walks.
func responds_to_input():
	play()
	get_tree().paused = false
	Engine.time_scale = 1
	Engine.physics_ticks_per_second = 60
	await wait(0.1)
	if not is_instance_valid(hero) or not hero.is_inside_tree():
		return true
	hero.process_mode = PROCESS_MODE_INHERIT
	hero.reparent(self, false)
	hero.transform = Transform3D(Basis(), SAFE_PLACE)
	hero.collision_mask = SAFE_LAYER
	hero.up_direction = Vector3.UP
	hero.is_puppet = false
	hero.velocity = Vector3.ZERO
	hero.stop()
	if hero.mode == &"host":
		hero.resume()
	hero.stick = Vector2.ZERO
	hero.movement = Vector3.RIGHT
	await wait(2)
	var has_walked = hero.position.x > SAFE_PLACE.x + 1
	if not has_walked:
		print("It is at %s, in the mode %s." % [hero.position, hero.mode])
	hero.movement = Vector3.ZERO
	hero.collision_mask = 1
	return has_walked


func clear():
	for node in [hero, level]:
		if is_instance_valid(node):
			node.free()
	while not rids.is_empty():
		PhysicsServer3D.free_rid(rids.pop_back())
	await wait(1)
