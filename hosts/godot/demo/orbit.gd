extends SpringArm3D

const RADIANS_PER_PIXEL := 0.005
const EYE_HEIGHT := 1.4

@export var target: ClamberCharacter


func _ready() -> void:
	rotation.x = -0.25
	add_excluded_object(target.get_rid())


func _process(_delta: float) -> void:
	position = target.get_global_transform_interpolated() * (Vector3.UP * EYE_HEIGHT)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and motion.button_mask:
		rotation.y -= motion.relative.x * RADIANS_PER_PIXEL
		rotation.x = clampf(rotation.x - motion.relative.y * RADIANS_PER_PIXEL, -1.4, 1.2)
