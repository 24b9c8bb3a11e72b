extends SceneTree
## Plays `example.gd`, a character's script from the manual, by the actions that it reads.

const Fixture = preload("fixture.gd")


func _initialize():
	var errors = Fixture.Errors.new()
	OS.add_logger(errors)
	var scene = Fixture.new()
	root.add_child(scene)
	await physics_frame
	scene.ground()
	scene.wall(4.0)
	var hero = ClamberCharacter.new()
	hero.set_script(load("res://example.gd"))
	scene.add_child(hero)
	Input.action_press("ui_up")
	await scene.wait(6)
	scene.stands_at(hero, 4.0)
	Input.action_press("ui_accept")
	await scene.wait(0.2)
	scene.check(hero.position.y > 4.5, "a jump")
	quit(int(not errors.messages.is_empty()))
