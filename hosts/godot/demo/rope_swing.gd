extends ClamberMove
## Hold grab near a rope to swing from it, and press jump to fly off.

## In metres: the hands' height above the capsule's centre, their grab range, and their spacing.
const HAND_HEIGHT := 0.85
const GRAB_RANGE := 1.1
const GRIP := 0.12
## How hard the stick pumps the swing, in m/s², and the upward speed that a jump adds, in m/s.
const PUMP := 3.0
const HOP := 4.0

## The rope hangs from this node.
@export var rope: Node3D
@export var rope_length := 4.6

# Its state, which is saved and rolled back with the character.
var hook: Vector3
var length: float


func _propose(now: Dictionary) -> bool:
	if not now.grab or now.is_grounded or not rope:
		return false
	var hands := _hands_of(now)
	hook = rope.global_position
	length = hands.distance_to(hook)
	var end: Vector3 = hook - now.up * rope_length
	return Geometry3D.get_closest_point_to_segment(hands, hook, end).distance_to(hands) < GRAB_RANGE


func _step(now: Dictionary) -> void:
	velocity += (now.gravity + now.stick * PUMP) * now.dt
	# Integrate freely, then clamp the hands to within `length` of the hook.
	var hands := _hands_of(now)
	var wanted: Vector3 = hands + velocity * now.dt
	velocity = (hook + (wanted - hook).limit_length(length) - hands) / now.dt
	if now.jump or not now.grab:
		velocity += now.up * (HOP if now.jump else 0.0)
		takes_jump = true
		release()


func _hands(now: Dictionary) -> Array:
	var lower: Vector3 = _hands_of(now) + now.forward * GRIP
	return [lower, lower.move_toward(hook, GRIP)]


func _hands_of(now: Dictionary) -> Vector3:
	return now.center + now.up * HAND_HEIGHT
