extends SceneTree
## Beside a roaming character, does to the scene whatever the engine allows. The arguments after
## `--` are a seed and a number of frames.

const Mischief = preload("mischief.gd")
## The frames between checks that the character still answers its input.
const ROUND = 400
## How much the process may grow over the second half, in bytes: at once, as each bake's threads
## take memory that the allocator keeps, and in each frame.
const MAX_GROWTH = [8_000_000, 100]
## The engine makes a few objects once, when they are first needed.
const MAX_NEW_OBJECTS = 5
## The errors that the monkey asks for. The engines give those of a degenerate shape in any query.
const ASKED_FOR = [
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


## Keeps the errors that are ours: those that name our source, and any while a node of ours runs.
class Watch:
	extends Logger
	var is_ours_running = false
	var messages = []

	func _log_error(_function, file, _line, code, rationale, _notify, type, _backtraces):
		var message = code + rationale
		var is_ours = is_ours_running or file.ends_with(".rs") or type == ERROR_TYPE_SCRIPT
		var is_asked_for = ASKED_FOR.any(func(text): return text in message)
		if is_ours and type != ERROR_TYPE_WARNING and not is_asked_for:
			messages.append("frame %d: %s" % [Engine.get_physics_frames(), message])


func _initialize():
	var arguments = Array(OS.get_cmdline_user_args()).map(func(text): return int(text))
	var frames = arguments[1] if arguments.size() > 1 else 4800
	var watch = Watch.new()
	OS.add_logger(watch)
	seed(arguments[0] if arguments.size() > 0 else 1)
	ClamberExam.set_steps_of_a_bake(randi_range(5, 40))
	var mischief = Mischief.new()
	mischief.watch = watch
	root.add_child(mischief)
	await physics_frame
	var sizes = []
	for half in 2:
		for round in ceili(frames / 2.0 / ROUND):
			for frame in ROUND:
				mischief.play()
				await physics_frame
			if not await mischief.answers_input():
				faults.append("frame %d: it does not answer" % Engine.get_physics_frames())
		await mischief.clear()
		sizes.append([resident_bytes(), Performance.get_monitor(Performance.OBJECT_COUNT)])
	var growth = sizes[1][0] - sizes[0][0]
	var objects = sizes[1][1] - sizes[0][1]
	if growth > MAX_GROWTH[0] + MAX_GROWTH[1] * frames / 2.0 or objects > MAX_NEW_OBJECTS:
		faults.append("memory and objects grew from %s to %s" % sizes)
	faults.append_array(watch.messages)
	for fault in faults.slice(0, 20):
		print("FAULT: ", fault)
	var summary = [frames if faults.is_empty() else 0, frames, growth / 1000, mischief.modes.keys()]
	print("%d of %d frames are clean, growing by %d kB, in the modes %s" % summary)
	quit(int(not faults.is_empty()))


func resident_bytes():
	var pages = FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().split(" ")[1]
	return 4096 * int(pages)
