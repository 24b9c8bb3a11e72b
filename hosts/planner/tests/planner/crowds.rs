//! Navigators that are solid to each other.

use crate::common::{bake, blank, in_three_spaces};
use clamber::{CharacterInput, Mode, Vec3};
use clamber_planner::{Navigation, Navigator, Planner};
use testbed::mob::Mob;
use testbed::{Level, Setup, town};

struct Crowd {
    mob: Mob,
    planner: Planner,
    navigators: Vec<Navigator>,
    /// Character-to-character contacts so far, counting each character at most once a frame.
    bumps: u32,
}

impl Crowd {
    /// Each journey is `[start, goal]`.
    fn new(setup: Setup, level: &Level, journeys: impl IntoIterator<Item = [Vec3; 2]>) -> Self {
        let (mut mob, mut navigators) = (Mob::new(setup, level), Vec::new());
        for [start, goal] in journeys {
            mob.add(start, (goal - start).with_y(0.0).normalize_or(Vec3::Z), 80.0);
            navigators.push(Navigator::default());
            navigators.last_mut().unwrap().set_goal(Some(setup.space.point(goal))).unwrap();
        }
        Self { mob, planner: bake(&setup, level), navigators, bumps: 0 }
    }

    fn step(&mut self) {
        for (index, navigator) in self.navigators.iter_mut().enumerate() {
            let ((character, own), dt) = (&self.mob.members[index], 1.0 / self.mob.setup.hz);
            let output = navigator.update(&self.mob.world.view().ignoring(*own), &self.planner, character, dt).unwrap();
            assert!(!matches!(output.status, Navigation::NoRoute(_)), "{output:?} at {}", self.mob.feet(index));
            let contacts = self.mob.step(index, &output.input).contacts;
            self.bumps +=
                u32::from(contacts.iter().any(|it| self.mob.members.iter().any(|other| other.1 == it.surface)));
        }
    }

    fn feet(&self) -> Vec<Vec3> {
        (0..self.navigators.len()).map(|index| self.mob.feet(index)).collect()
    }

    fn has_arrived(&self) -> bool {
        self.navigators.iter().all(|it| it.status() == Navigation::Arrived)
    }

    #[track_caller]
    fn until(&mut self, seconds: f32, is_done: impl Fn(&Self) -> bool) {
        let hz = self.mob.setup.hz;
        let took = (0..(seconds * hz) as u32).position(|_| {
            self.step();
            is_done(self)
        });
        assert!(took.is_some(), "at {hz} Hz: {:.1?}", self.feet());
    }
}

fn floor() -> testbed::Piece {
    blank([-9.0, -1.0, -12.0], [9.0, 0.0, 12.0])
}

/// Two rooms, with a door 1 wide at the origin.
fn rooms() -> Level {
    Level::new([floor(), blank([-9.0, 0.0, -0.2], [-0.5, 3.0, 0.2]), blank([0.5, 0.0, -0.2], [9.0, 3.0, 0.2])])
}

#[test]
fn two_who_meet_head_on_pass_without_touching() {
    for setup in in_three_spaces() {
        let ends = [Vec3::Z * 6.0, Vec3::NEG_Z * 6.0];
        let mut crowd = Crowd::new(setup, &Level::new([floor()]), [ends, [ends[1], ends[0]]]);
        // 12 m at a run speed of 4 m/s takes 3 s.
        crowd.until(4.5, Crowd::has_arrived);
        assert_eq!(crowd.bumps, 0);
    }
}

#[test]
fn a_ring_crosses_over_its_middle() {
    for setup in in_three_spaces() {
        let places =
            (0..16).map(|index| clamber::Quat::from_rotation_y(22.5f32.to_radians() * index as f32) * Vec3::Z * 6.0);
        let mut crowd = Crowd::new(setup, &Level::new([floor()]), places.clone().map(|it| [it, -it]));
        crowd.until(10.0, Crowd::has_arrived);
        assert!(
            crowd.feet().into_iter().zip(places).all(|(feet, start)| feet.distance(-start) < 0.5),
            "{:.1?}",
            crowd.feet()
        );
    }
}

#[test]
fn fifty_chase_one_player_through_a_doorway_and_come_to_rest_round_it() {
    for setup in in_three_spaces() {
        let (player, rows) = (Vec3::new(2.0, 0.0, -7.0), (0..50).map(|it| [it % 10, it / 10].map(|it| it as f32)));
        let mut crowd = Crowd::new(setup, &rooms(), rows.map(|[x, z]| [Vec3::new(x - 4.5, 0.0, z + 3.0), player]));
        crowd.mob.add(player, Vec3::Z, 80.0);
        // Real crowds pass a 1 m door at about 1.3 people a second.
        let mut seconds = 0.0;
        while !crowd.has_arrived() {
            crowd.step();
            let target = crowd.mob.step(50, &CharacterInput::DEFAULT).root.position;
            crowd.navigators.iter_mut().for_each(|it| it.set_goal(Some(target)).unwrap());
            seconds += 1.0 / setup.hz;
            assert!(seconds < 50.0 / 1.3, "at {} Hz: {:.1?}", setup.hz, crowd.feet());
        }
        println!("All have arrived after {seconds:.1} s at {} Hz.", setup.hz);
        // Fifty discs of radius 0.45 pack into one of radius 3.4. The limit is wider as they all arrive from one side.
        assert!(crowd.feet().iter().all(|feet| feet.z < -0.5 && feet.distance(player) < 6.0), "{:.1?}", crowd.feet());
        assert!(crowd.mob.feet(50).distance(player) < 1.0, "{}", crowd.mob.feet(50));
    }
}

#[test]
fn two_streams_pass_each_other_in_a_doorway() {
    for setup in in_three_spaces() {
        let journeys =
            (0..12).map(|it| [4.0, -7.0].map(|z| Vec3::new((it / 2) as f32 - 2.5, 0.0, z * [1.0, -1.0][it % 2])));
        Crowd::new(setup, &rooms(), journeys).until(30.0, Crowd::has_arrived);
    }
}

#[test]
fn one_who_stands_in_a_doorway_is_shouldered_out_of_it() {
    let mut crowd = Crowd::new(Setup::default(), &rooms(), [[Vec3::Z * 4.0, Vec3::NEG_Z * 5.0]]);
    crowd.mob.add(Vec3::ZERO, Vec3::Z, 80.0);
    for _ in 0..600 {
        crowd.step();
        crowd.mob.step(1, &CharacterInput::DEFAULT);
    }
    assert!(crowd.feet()[0].distance(Vec3::NEG_Z * 5.0) < 0.3, "{:?}", crowd.feet());
}

#[test]
fn they_queue_for_a_ladder_from_both_ends() {
    let ladder = town::ladder(6.0).shifted([0.0, 0.0, 0.05]).marked_ladder();
    let level = Level::new([floor(), blank([-5.0, 0.0, -8.0], [5.0, 6.0, 0.0]), ladder]);
    for setup in in_three_spaces() {
        let ends = |index: usize| [(0.0, 4.0), (6.0, -5.0)].map(|(y, z)| Vec3::new(index as f32 - 4.0, y, z));
        let mut crowd =
            Crowd::new(setup, &level, (0..9).map(|it| if it == 4 { [ends(it)[1], ends(it)[0]] } else { ends(it) }));
        // Each takes under 4 s to clear the foot of the ladder.
        crowd.until(9.0 * 4.0 + 10.0, Crowd::has_arrived);
        assert!(crowd.mob.members.iter().all(|(it, _)| it.output().mode == Mode::Ground));
    }
}

/// Plays until all have arrived, with everyone following the first.
#[track_caller]
fn follow_the_leader(crowd: &mut Crowd, goal: Vec3, seconds: f32) {
    let Setup { hz, space, .. } = crowd.mob.setup;
    crowd.navigators[0].set_goal(Some(space.point(goal))).unwrap();
    for frame in 0..(seconds * hz) as u32 {
        let leader = crowd.mob.members[0].0.output().root.position;
        crowd.navigators[1..].iter_mut().for_each(|it| it.set_goal(Some(leader)).unwrap());
        for index in 0..crowd.navigators.len() {
            let (character, own) = &crowd.mob.members[index];
            let world = crowd.mob.world.view().ignoring(*own);
            let output = crowd.navigators[index].update(&world, &crowd.planner, character, 1.0 / hz).unwrap();
            crowd.mob.step(index, &output.input);
        }
        if frame > 0 && crowd.has_arrived() {
            return;
        }
    }
    panic!("at {hz} Hz: {:.1?}", crowd.feet());
}

#[test]
fn followers_let_their_leader_out_of_their_ring_and_off_a_roof() {
    let level = Level::new([floor(), testbed::Piece::block([-3.0, 0.0, -9.0], [3.0, 4.0, -3.0])]);
    for (setup, followers) in in_three_spaces().zip([12, 16, 8]) {
        let ring = (0..followers).map(|it| {
            let around = clamber::Quat::from_rotation_y(std::f32::consts::TAU * it as f32 / followers as f32);
            Vec3::new(0.0, 4.0, -6.0) + around * Vec3::Z * 2.2
        });
        let starts = std::iter::once(Vec3::new(0.0, 4.0, -6.0)).chain(ring);
        let mut crowd = Crowd::new(setup, &level, starts.map(|it| [it, it]));
        follow_the_leader(&mut crowd, Vec3::new(0.0, 4.0, -6.0), 15.0);
        // Each takes under 4 s to get over the edge.
        follow_the_leader(&mut crowd, Vec3::Z * 7.0, 4.0 * followers as f32);
        assert!(crowd.feet().iter().all(|feet| feet.y < 0.1 && feet.z > 2.0), "{:.1?}", crowd.feet());
    }
}

#[test]
fn followers_stop_at_their_stop_distance() {
    for setup in in_three_spaces() {
        let starts = [0.0, -3.0, 3.0, 6.0].map(|x| Vec3::new(x, 0.0, if x == 0.0 { 0.0 } else { 9.0 }));
        let mut crowd = Crowd::new(setup, &Level::new([floor()]), starts.map(|it| [it, it]));
        let config = clamber::pilot::PilotConfig::DEFAULT.with_stop_distance(2.5 * setup.space.scale);
        crowd.navigators[1..].iter_mut().for_each(|it| it.set_config(config).unwrap());
        follow_the_leader(&mut crowd, Vec3::ZERO, 5.0);
        assert!(crowd.feet()[1..].iter().all(|feet| (feet.length() - 2.5).abs() < 0.15), "{:.2?}", crowd.feet());

        let place = crowd.feet()[1] + Vec3::X * 0.7;
        crowd.navigators[1].set_goal(Some(setup.space.point(place))).unwrap();
        (0..20).for_each(|_| crowd.step());
        crowd.navigators[1].set_config(Default::default()).unwrap();
        crowd.until(2.0, |crowd| crowd.feet()[1].distance(place) < 0.15);
    }
}
