extends SceneTree
## Runs the conformance kit and the scenarios. An argument after `--` picks some by name.


func _initialize():
	var exam = ClassDB.instantiate(&"ClamberExam")
	exam.filter = "".join(OS.get_cmdline_user_args())
	exam.finished.connect(func(failures): quit(mini(failures, 1)))
	root.add_child(exam)
