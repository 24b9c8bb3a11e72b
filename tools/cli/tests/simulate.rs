//! The built command, run as a user would run it.

use std::path::{Path, PathBuf};
use std::process::Command;

/// A floor, and on it a block 4 m high whose near face is at z = -2.
const LEVEL: &str = "v -20 0 20\nv 20 0 20\nv 20 0 -20\nv -20 0 -20\nf 1 2 3 4\n\
    v -4 0 -2\nv 4 0 -2\nv 4 4 -2\nv -4 4 -2\nv -4 0 -19\nv 4 0 -19\nv 4 4 -19\nv -4 4 -19\n\
    f 5 6 7 8\nf 8 7 11 12\nf 6 10 11 7\nf 9 5 8 12\nf 10 9 12 11\n";

/// An empty folder, but for `level.obj`.
fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cli").join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("level.obj"), LEVEL).unwrap();
    folder
}

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_clamber"));
    command.current_dir(folder).arg("simulate").args(arguments.split_whitespace());
    command
}

/// Its stdout on success, or its stderr if it refuses with exit code 2.
fn simulate(folder: &Path, arguments: &str) -> Result<String, String> {
    let output = command(folder, arguments).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    match output.status.code() {
        Some(0) => Ok(out),
        Some(2) => Err(error),
        _ => panic!("{arguments}: {error}"),
    }
}

/// Rows of RGB pixels.
fn picture(path: &Path) -> Vec<Vec<[u8; 3]>> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    bytes.chunks(frame.line_size).map(|row| row.as_chunks().0.to_vec()).collect()
}

#[test]
fn holding_forward_ends_on_top_of_the_block() {
    let folder = folder("climb");
    simulate(&folder, "level.obj --start 0,0,0 --hold 4:w --hold 1:- --trace trace.csv --pose pose.csv").unwrap();
    let [trace, pose] = ["trace.csv", "pose.csv"].map(|name| std::fs::read_to_string(folder.join(name)).unwrap());
    assert_eq!([trace.lines().count(), pose.lines().count()], [2 + 5 * 60; 2]);
    let last: Vec<&str> = trace.lines().last().unwrap().split(',').collect();
    let soles = last[3].parse::<f32>().unwrap() - last[8].parse::<f32>().unwrap();
    assert!(last[1] == "ground" && (soles - 4.0).abs() < 0.05, "{last:?}");
}

#[test]
fn the_camera_has_a_row_for_each_of_the_traces_and_starts_behind() {
    let folder = folder("camera");
    simulate(&folder, "level.obj --start 0,0,0 --hold 4:w --trace trace.csv --camera eye.csv").unwrap();
    let [trace, eye] = ["trace.csv", "eye.csv"].map(|name| std::fs::read_to_string(folder.join(name)).unwrap());
    assert!(trace.lines().map(|row| row.split(',').next()).eq(eye.lines().map(|row| row.split(',').next())));
    let first: Vec<f32> = eye.lines().nth(1).unwrap().split(',').map(|number| number.parse().unwrap()).collect();
    // 4 m from a head at 1.5 m, and 15 degrees above it.
    let (sin, cos) = 15_f32.to_radians().sin_cos();
    assert!((first[2] - 1.5 - 4.0 * sin).abs() < 0.03 && (first[3] - 4.0 * cos).abs() < 0.03, "{first:?}");
}

#[test]
fn the_tour_has_no_fault_and_its_picture_is_of_a_climb() {
    let folder = folder("tour");
    let out = simulate(&folder, "--picture climb.png --trace trace.csv").unwrap();
    assert!(out.contains("faults:   0"), "{out}");
    let times: Vec<f32> = out.lines().last().unwrap().split(' ').filter_map(|word| word.parse().ok()).collect();
    let trace = std::fs::read_to_string(folder.join("trace.csv")).unwrap();
    let is_shown = |row: &&str| (times[0]..times[1]).contains(&row.split(',').next().unwrap().parse().unwrap());
    assert!(trace.lines().skip(1).filter(is_shown).any(|row| row.contains("climb")));
    assert_eq!(picture(&folder.join("climb.png"))[0].len(), 8 * 240);
}

#[test]
fn a_gif_plays_its_span_in_real_time() {
    let folder = folder("film");
    simulate(&folder, "level.obj --start 0,0,0 --hold 1:w --picture film.GIF --picture-times 0.2:0.4").unwrap();
    let delays = || -> Vec<u16> {
        let mut film = gif::Decoder::new(std::fs::File::open(folder.join("film.GIF")).unwrap()).unwrap();
        std::iter::from_fn(|| Some(film.read_next_frame().unwrap()?.delay)).collect()
    };
    assert_eq!(delays(), [4; 6]);

    // Four steps span 0.3 s, which is seven or eight GIF frames of 40 ms.
    simulate(&folder, "level.obj --start 0,0,0 --hold 0.4:- --hz 10 --picture film.GIF").unwrap();
    assert!(delays().len() >= 8, "{:?}", delays());
}

#[test]
fn a_picture_shows_the_wall_ahead_of_the_figure_and_a_row_for_each_view() {
    let folder = folder("picture");
    let flags = "--picture strip.png --picture-times 1.2:1.5 --picture-frames 3 --picture-views side,back";
    simulate(&folder, &format!("level.obj --start 0,0,0 --hold 2:w {flags}")).unwrap();
    let rows = picture(&folder.join("strip.png"));
    assert_eq!([rows[0].len(), rows.len()], [3 * 240, 2 * 340]);

    // From the side the character faces right, so there is rock on that edge and sky on the other.
    assert!(rows[170][10][0] > 220 && rows[170][230][0] < 170, "{:?}", [rows[170][10], rows[170][230]]);
    // From behind, the left limbs are blue and on the left.
    let mean_column = |is_limb: fn(i32) -> bool| {
        let pixels = rows[340..].iter().flat_map(|row| row[..240].iter().enumerate());
        let columns: Vec<usize> =
            pixels.filter(|(_, [red, _, blue])| is_limb(i32::from(*blue) - i32::from(*red))).map(|it| it.0).collect();
        columns.iter().sum::<usize>() / columns.len()
    };
    assert!(mean_column(|blueness| blueness > 80) < 115 && mean_column(|blueness| blueness < -80) > 125);
}

#[test]
fn it_writes_over_no_input_and_no_other_output() {
    let folder = folder("overwrite");
    std::fs::write(folder.join("config.toml"), "climb.wall.speed = 2").unwrap();
    std::fs::write(folder.join("old.csv"), "kept").unwrap();
    std::fs::hard_link(folder.join("level.obj"), folder.join("link.obj")).unwrap();
    for flags in [
        "--trace level.obj",
        "--pose ../overwrite/level.obj",
        "--picture link.obj",
        "--camera level.obj",
        "--config config.toml --trace old.csv --pose config.toml",
        "--clip old.csv --pose old.csv",
        "--trace new.csv --pose ./new.csv",
    ] {
        let refusal = simulate(&folder, &format!("level.obj {flags}")).unwrap_err();
        assert!(refusal.contains("would overwrite"), "{flags}: {refusal}");
    }
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).ok();
    assert_eq!(
        ["level.obj", "config.toml", "old.csv", "new.csv"].map(read),
        [Some(LEVEL), Some("climb.wall.speed = 2"), Some("kept"), None].map(|text| text.map(String::from))
    );
}

#[test]
fn an_out_of_range_number_is_reported_as_such() {
    let folder = folder("numbers");
    for flags in [
        "--hz 1",
        "--hz 1e99",
        "--yaw -4000",
        "--start 0,2e6,0",
        "--goto 0,inf,0",
        "--hold -1:w",
        "--roam -1",
        "--roam 99999999999999999999",
        "--roam 1 --seconds 0",
        "--picture a.png --picture-frames 0",
        "--picture a.png --picture-times 2:1",
        "--picture a.png --picture-times 0:9 --hold 1:w",
    ] {
        let refusal = simulate(&folder, &format!("level.obj {flags}")).unwrap_err();
        assert!(refusal.contains("is out of range") && refusal.lines().count() == 1, "{flags}: {refusal}");
    }
    for (flags, cause) in [("--hz fast", "not a number"), ("--hz nan", "not a number"), ("--roam 1.5", "whole number")]
    {
        assert!(simulate(&folder, flags).unwrap_err().contains(cause), "{flags}");
    }
}

#[test]
fn leaving_the_librarys_range_is_reported() {
    let folder = folder("range");
    std::fs::write(folder.join("vast.obj"), "o a-ladder\nv 0 0 0\nv 1e9 0 0\nv -1e9 1e9 1e9\nf 1 2 3\n").unwrap();
    assert!(simulate(&folder, "vast.obj").unwrap_err().contains("is out of range"));

    // At 1e7 m/s the body is 1e9 down in 100 s.
    std::fs::write(folder.join("fast.toml"), "body.gravity = 1e7\nmover.max_fall_speed = 1e7").unwrap();
    let refusal = simulate(&folder, "level.obj --config fast.toml --start 50,0,0 --hz 4 --hold 120:-").unwrap_err();
    assert!(refusal.contains("must be from -1000000000 to 1000000000"), "{refusal}");
}

#[test]
fn long_work_shows_progress() {
    use std::io::BufRead;
    let mut child = command(&folder("progress"), "level.obj --roam 1 --seconds 1e7")
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let lines = std::io::BufReader::new(child.stderr.take().unwrap()).lines();
    let first = lines.map(Result::unwrap).find(|line| !line.starts_with("loading"));
    child.kill().and(child.wait()).unwrap();
    assert!(first.unwrap().starts_with("roaming: "));
}

#[test]
fn a_route_leads_to_the_top_of_the_block() {
    let out = simulate(&folder("route"), "level.obj --start 0,0,3 --goto 0,4,-6").unwrap();
    assert!(out.contains("arrived in"), "{out}");
}

#[test]
fn a_rig_and_its_clips_change_the_pose_and_not_the_trace() {
    let folder = folder("animations");
    std::fs::create_dir(folder.join("clips")).unwrap();
    std::fs::write(folder.join("clips/idle.bvh"), include_str!("../../../tests/fixtures/idle.bvh")).unwrap();
    std::fs::write(folder.join("clips/._idle.bvh"), "not a take").unwrap();
    let bake = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_clamber"));
        let output =
            command.current_dir(&folder).arg("animations").args(arguments.split_whitespace()).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert!(bake("clips -o hero.set").starts_with("idle: ground, as its name has \"idle\"; a loop of 0.20 s"));
    assert!(bake("clips -o clips/idle.bvh").contains("would overwrite"));
    assert!(bake("clips -o other.set --tag walk=ground").contains("no clip is named `walk`"));

    let run = |flags: &str| {
        simulate(&folder, &format!("level.obj --hold 0.5:- --hold 1:w --trace t.csv --pose p.csv {flags}"))?;
        Ok::<_, String>(["t.csv", "p.csv"].map(|file| std::fs::read_to_string(folder.join(file)).unwrap()))
    };
    let [plain, rigged, from_folder, baked] =
        ["", "--rig clips/idle.bvh", "--animations clips", "--animations hero.set"].map(|flags| run(flags).unwrap());
    assert!(rigged[0] == plain[0] && baked[0] == plain[0] && baked == from_folder);
    assert!(rigged[1] != plain[1] && baked[1] != plain[1]);
    assert!(run("--animations level.obj").unwrap_err().contains("not a baked set"));
    assert!(run("--animations hero.set --animations clips").unwrap_err().contains("bake them all together"));
}
