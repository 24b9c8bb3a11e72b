extends ClamberCamera

const RADIANS_PER_PIXEL := 0.005

@export var body: Node3D


func _process(_delta: float) -> void:
	body.visible = fade < 0.5


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and motion.button_mask:
		orbit += motion.relative * Vector2(1, -1) * RADIANS_PER_PIXEL
