extends SceneTree
## Runs each `test_` method of the scripts beside this one, in a scene of its own. An error that a
## test does not consume with `expect_error` fails it.

const Fixture = preload("fixture.gd")
const SCRIPTS = [
	"character",
	"habits",
	"placing",
	"lifetimes",
	"outputs",
	"levels",
	"platforms",
	"mass",
	"settings",
	"figure",
	"ragdoll",
	"routes",
	"network",
	"camera",
	"moves"
]


func _initialize():
	var errors = Fixture.Errors.new()
	OS.add_logger(errors)
	var filter = "".join(OS.get_cmdline_user_args())
	var count = 0
	var failures = 0
	for file in SCRIPTS:
		var script = load("res://tests/%s.gd" % file)
		for method in script.get_script_method_list():
			var title = "%s::%s" % [file, method.name]
			if not method.name.begins_with("test_") or not (filter in title or filter == ""):
				continue
			var test = script.new()
			test.errors = errors
			root.add_child(test)
			await physics_frame
			await test.call(method.name)
			test.free()
			print(title, " ... ", "ok" if errors.messages.is_empty() else "FAILED")
			count += 1
			failures += int(not errors.messages.is_empty())
			errors.messages.clear()
	print("%d of %d passed" % [count - failures, count])
	quit(int(failures > 0 or count == 0))
