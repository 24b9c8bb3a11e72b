extends ClamberCharacter

@export var leader: Node3D


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and (event as InputEventKey).physical_keycode == KEY_F:
		go_to(leader.global_position)
