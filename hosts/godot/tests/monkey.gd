extends SceneTree
## A monkey test: while a character roams, makes any edit to the scene that the engine allows.
## The arguments after `--` are a seed and a number of frames.

const MonkeyScene = preload("monkey_scene.gd")
## The frames between checks that the character still responds to input.
const ROUND = 400
## How much the process may grow over the second half, in bytes. The fixed part covers memory that
## the allocator keeps after each bake's threads end.
const MAX_FIXED_GROWTH = 8_000_000
const MAX_GROWTH_PER_FRAME = 100
## The engine makes a few objects once, when they are first needed.
const MAX_NEW_OBJECTS = 5
## Errors that the monkey provokes. Both engines report a degenerate shape during any query.
const EXPECTED_ERRORS = [
	"`position` is refused",
	"velocity` is",
	"its model must stand upright",
	"`goal` must be finite",
	"is marked as water",
	"a mark on one part",
	"is not supported by Jolt Physics for this shape",
	"Failed to build Jolt Physics",
	"det == 0",
	"Convex polygon shape has no vertices",
	"p_point_count",
]

var faults = []


## Collects errors from Rust source or scripts, and any raised while one of clamber's nodes runs.
class ErrorLog:
	extends Logger
	var is_ours_running = false
	var messages = []

	func _log_error(_function, file, _line, code, rationale, _notify, type, _backtraces):
		var message = code + rationale
		var is_ours = is_ours_running or file.ends_with(".rs") or type == ERROR_TYPE_SCRIPT
		var is_expected = EXPECTED_ERRORS.any(func(text): return text in message)
		if is_ours and type != ERROR_TYPE_WARNING and not is_expected:
			messages.append("frame %d: %s" % [Engine.get_physics_frames(), message])


func _initialize():
	var arguments = Array(OS.get_cmdline_user_args()).map(func(text): return int(text))
	var frames = arguments[1] if arguments.size() > 1 else 4800
	var error_log = ErrorLog.new()
	OS.add_logger(error_log)
	seed(arguments[0] if arguments.size() > 0 else 1)
	ClamberExam.set_steps_of_a_bake(randi_range(5, 40))
	var scene = MonkeyScene.new()
	scene.error_log = error_log
	root.add_child(scene)
	await physics_frame
	var sizes = []
	for half in 2:
		for round in ceili(frames / 2.0 / ROUND):
			for frame in ROUND:
				scene.play()
				await physics_frame
			if not await scene.responds_to_input():
				faults.append("frame %d: it does not answer" % Engine.get_physics_frames())
		await scene.clear()
		sizes.append([resident_bytes(), Performance.get_monitor(Performance.OBJECT_COUNT)])
	var growth = sizes[1][0] - sizes[0][0]
	var objects = sizes[1][1] - sizes[0][1]
	if growth > MAX_FIXED_GROWTH + MAX_GROWTH_PER_FRAME * frames / 2.0 or objects > MAX_NEW_OBJECTS:
		faults.append("memory and objects grew from %s to %s" % sizes)
	faults.append_array(error_log.messages)
	for fault in faults.slice(0, 20):
		print("FAULT: ", fault)
	var summary = [frames if faults.is_empty() else 0, frames, growth / 1000, scene.modes.keys()]
	print("%d of %d frames are clean, growing by %d kB, in the modes %s" % summary)
	quit(int(not faults.is_empty()))


func resident_bytes():
	var pages = FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().split(" ")[1]
	return 4096 * int(pages)
