extends Node3D
## The base class of the tests: assertions, and helpers that build a scene.

const Mannequin = preload("res://mannequin.gd")

var errors: Errors


class Errors:
	extends Logger
	var messages = []

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _backtraces):
		messages.append(code + rationale)


func check(holds, what):
	if not holds:
		push_error("Expected: %s" % what)


func near(value, expected, tolerance):
	var off = (value - expected).length() if value is Vector3 else absf(value - expected)
	check(off <= tolerance, "%s within %s of %s" % [value, tolerance, expected])


## Asserts that exactly one error was logged, containing `text`, and clears the log.
func expect_error(text):
	var messages = errors.messages.duplicate()
	errors.messages.clear()
	check(messages.size() == 1 and text in messages[0], "one error with %s: %s" % [text, messages])


func wait(seconds):
	for frame in roundi(seconds * Engine.physics_ticks_per_second):
		await get_tree().physics_frame


func solid(shape, place = Vector3.ZERO, body = StaticBody3D.new()):
	var shape_node = CollisionShape3D.new()
	shape_node.shape = shape
	body.add_child(shape_node)
	body.position = place
	add_child(body)
	return body


func box(size, place, body = StaticBody3D.new()):
	var shape = BoxShape3D.new()
	shape.size = size
	return solid(shape, place, body)


func ground():
	return box(Vector3(60, 1, 60), Vector3(0, -0.5, 0))


## Its near face is at z = -2, and it is 20 deep.
func wall(height):
	return box(Vector3(6, height, 20), Vector3(0, height / 2.0, -12))


func spawn(place = Vector3.ZERO):
	var character = ClamberCharacter.new()
	character.position = place
	add_child(character)
	return character


func stands_at(character, height):
	check(character.mode == &"ground", "to stand, not %s" % character.mode)
	near(character.position.y, height, 0.01)


func drop_at(place):
	var hero = spawn(place)
	await wait(1.5)
	return hero


func run_speed():
	return ClamberSettings.new().mover_run_speed


func each_step(seconds, action):
	for frame in roundi(seconds * Engine.physics_ticks_per_second):
		action.call()
		await get_tree().physics_frame
