extends "fixture.gd"


func test_every_slider_holds_only_values_that_are_taken():
	var sliders = ClamberSettings.new().get_property_list().filter(
		func(property): return property.hint == PROPERTY_HINT_RANGE
	)
	check(sliders.size() > 100, "a slider for each number")
	for slider in sliders:
		var settings = ClamberSettings.new()
		var ends = Array(slider.hint_string.split_floats(",")).slice(0, 2)
		var default = settings.get(slider.name)
		check(default == null or (ends[0] <= default and default <= ends[1] + 0.001), slider.name)
		for end in ends:
			settings.set(slider.name, end)
			near(settings.get(slider.name), end, 1e-6)


func test_a_bad_value_is_logged_and_refused():
	var settings = ClamberSettings.new()
	var before = settings.mover_run_speed
	settings.mover_run_speed = -1
	expect_error("`mover.run_speed` is -1, but must be from 0 to")
	settings.set(&"mover_run_speed", "fast")
	expect_error("`mover.run_speed` must be a number")
	settings.climb_entry_vault = "never"
	expect_error('`climb.entry.vault` must be one of ["automatic", "on_request", "off"]')
	check(settings.mover_run_speed == before, "no change")


func test_settings_that_clash_are_logged_once_and_the_last_good_ones_stay():
	ground()
	var hero = spawn()
	hero.settings = ClamberSettings.new()
	hero.settings.mover_run_speed = 2
	hero.movement = Vector3.FORWARD
	await wait(0.1)
	hero.settings.body_skin = 0.29
	await wait(1)
	expect_error("`body.skin` is 0.29")
	near(hero.speed, 2, 0.001)


func test_a_saved_resource_holds_only_changes_and_loads_whole():
	var settings = ClamberSettings.new()
	settings.body_capsule_radius = 0.25
	settings.climb_entry_vault = "off"
	settings.foot_ik_probe_above = 0.7
	settings.climb_wall_run_run = true
	var path = "res://saved_settings.tres"
	ResourceSaver.save(settings, path)
	var text = FileAccess.get_file_as_string(path)
	check("body_capsule_radius = 0.25" in text and not "mover_run_speed" in text, text)
	var loaded = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	for property in settings.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			check(loaded.get(property.name) == settings.get(property.name), property.name)
	DirAccess.remove_absolute(path)


func test_toml_loads_or_changes_nothing():
	var settings = ClamberSettings.new()
	check(settings.load_toml("[mover]\r\nrun_speed = 7\r\n[foot_ik]\r\nlocking = false"), "a load")
	check(not settings.load_toml("mover.run_sped = 1"), "a refusal")
	expect_error("run_sped")
	check(settings.mover_run_speed == 7 and not settings.foot_ik_locking, "the first text's values")
