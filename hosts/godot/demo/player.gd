extends ClamberCharacter

const HELP := """WASD moves, and climbs what you push at. Drag to look. Space jumps and leaps.
Shift sprints, Ctrl crouches, E grabs, X jumps away, C lets go, F calls the follower."""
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
}
const LOWEST := -20.0

@export var label: Label

var _last_refusal: StringName


func _ready() -> void:
	for action: StringName in KEYS:
		var key := InputEventKey.new()
		key.physical_keycode = KEYS[action]
		InputMap.add_action(action)
		InputMap.action_add_event(action, key)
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
	if position.y < LOWEST:
		position = Vector3.ZERO
	if refusal != _last_refusal and refusal:
		print("refused: %s" % refusal)
	_last_refusal = refusal
	label.text = "%s\n%s %s %s" % [HELP, mode, action, refusal]


func _on_mode_changed(now: StringName, _before: StringName) -> void:
	print("%s at height %.1f" % [now, position.y])
