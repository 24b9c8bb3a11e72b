extends AnimatableBody3D

const RISE := 8.0
const SECONDS := 5.0


func _ready() -> void:
	var tween := create_tween().set_loops().set_trans(Tween.TRANS_SINE)
	tween.set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(self, ^"position:y", position.y + RISE, SECONDS)
	tween.tween_property(self, ^"position:y", position.y, SECONDS)
