extends ClamberCharacter

const RopeSwing := preload("rope_swing.gd")
const Town := preload("town.gd")
const HELP := """WASD moves, and climbs what you push at. Drag to look. Space jumps and leaps.
Shift sprints, Ctrl crouches, E grabs, X jumps away, C lets go, Q climbs now.
N goes to the next sign, and F calls the follower."""
const CONTROLS := {
	move = "WASD",
	jump = "Space",
	sprint = "Shift",
	crouch = "Ctrl",
	grab = "E",
	jumpAway = "X",
	letGo = "C",
	request = "Q"
}
const KEYS: Dictionary[StringName, Key] = {
	&"left": KEY_A,
	&"right": KEY_D,
	&"forward": KEY_W,
	&"back": KEY_S,
	&"jump": KEY_SPACE,
	&"sprint": KEY_SHIFT,
	&"crouch": KEY_CTRL,
	&"grab": KEY_E,
	&"jump_away": KEY_X,
	&"let_go": KEY_C,
	&"request": KEY_Q,
	&"next": KEY_N,
}
const KILL_HEIGHT := -20.0

@export var label: Label
@export var town: Town

var _last_refusal: StringName
var _station := 0


func _ready() -> void:
	for action: StringName in KEYS:
		var key := InputEventKey.new()
		key.physical_keycode = KEYS[action]
		InputMap.add_action(action)
		InputMap.action_add_event(action, key)
	($RopeSwing as RopeSwing).rope = town.find_child("rope")
	mode_changed.connect(_on_mode_changed)
	await get_tree().physics_frame
	_on_mode_changed(mode, mode)


func _physics_process(_delta: float) -> void:
	stick = Input.get_vector(&"left", &"right", &"forward", &"back")
	jump = Input.is_action_pressed(&"jump")
	sprint = Input.is_action_pressed(&"sprint")
	crouch = Input.is_action_pressed(&"crouch")
	grab = Input.is_action_pressed(&"grab")
	jump_away = Input.is_action_pressed(&"jump_away")
	let_go = Input.is_action_pressed(&"let_go")
	request = Input.is_action_pressed(&"request")
	if Input.is_action_just_pressed(&"next"):
		_station = (_station + 1) % town.stations.size()
		global_transform = town.stations[_station].global_transform
		velocity = Vector3.ZERO
		print("at the sign: %s" % town.stations[_station].get_meta(&"extras").title)
	if position.y < KILL_HEIGHT:
		position = Vector3.ZERO
	if refusal != _last_refusal and refusal:
		print("refused: %s" % refusal)
	_last_refusal = refusal
	label.text = "%s\n\n%s\n%s %s %s" % [HELP, _nearest_hint(), mode, action, refusal]


func _nearest_hint() -> String:
	var nearest := town.stations[0]
	for station: Node3D in town.stations:
		if station.position.distance_to(position) < nearest.position.distance_to(position):
			nearest = station
	return str(nearest.get_meta(&"extras").hint).format(CONTROLS)


func _on_mode_changed(now: StringName, _before: StringName) -> void:
	print("%s at height %.1f" % [now, position.y])
