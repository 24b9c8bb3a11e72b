//! A client and a server in one process, over a link that delays and loses packets.
//!
//! The client predicts each input at once, and sends every input that the server has not yet acknowledged. The server
//! simulates them in order, and sends back its state. The client rolls back to that state and replays the remaining
//! inputs. The result matches its prediction bit for bit, unless the server did something that it could not predict.

use clamber::packet::{Pack, quantize};
use clamber::{Character, CharacterConfig, CharacterInput, CharacterState, Error, Mode, ParryWorld, Pose, Quat};
use clamber::{SurfaceId, Vec3};
use std::collections::VecDeque;

const DT: f32 = 1.0 / 60.0;
const TICKS: u32 = 900;
/// The tick on which the server knocks the body back.
const IMPULSE: u32 = 700;

/// A raft with a tower on it, which drifts and turns. Its pose is a function of the tick, so either peer can rewind it.
struct Level {
    world: ParryWorld,
    raft: [(SurfaceId, Pose); 2],
}

impl Level {
    fn new() -> Result<Self, Error> {
        let mut world = ParryWorld::new();
        let mut add = |half: [f32; 3], at: [f32; 3]| Ok::<_, Error>((world.add_box(half, Pose::at(at))?, Pose::at(at)));
        let raft = [add([20.0, 0.5, 20.0], [0.0, -0.5, 0.0])?, add([8.0, 2.5, 6.0], [0.0, 2.5, -12.0])?];
        Ok(Self { world, raft })
    }

    fn play(&mut self, tick: u32, character: &mut Character, input: &CharacterInput) -> Result<Mode, Error> {
        let at = |time: f32| Pose::new(Vec3::X * 1.5 * time, Quat::from_rotation_y(0.02 * time));
        for (id, on_raft) in self.raft {
            self.world.place(id, at(tick as f32 * DT) * on_raft)?;
            self.world.move_to(id, at((tick + 1) as f32 * DT) * on_raft, DT)?;
        }
        Ok(character.update(&self.world, input, DT)?.mode)
    }
}

/// A one-way connection that drops a fifth of the messages and delays the rest by 70 to 130 ms, which reorders them.
struct Link {
    in_flight: Vec<(u32, Message)>,
    rng: fastrand::Rng,
}

/// A tick and packed bytes: either inputs starting at that tick, or the state just before it.
type Message = (u32, Vec<u8>);

impl Link {
    fn new(seed: u64) -> Self {
        Self { in_flight: Vec::new(), rng: fastrand::Rng::with_seed(seed) }
    }

    fn send(&mut self, now: u32, message: Message) {
        if self.rng.u8(..5) > 0 {
            self.in_flight.push((now + self.rng.u32(4..=8), message));
        }
    }

    fn receive(&mut self, now: u32) -> Vec<Message> {
        self.in_flight.extract_if(.., |(due, _)| *due <= now).map(|(_, message)| message).collect()
    }
}

/// The client or the server: its copy of the level, and the character as it is before `tick`.
struct Peer {
    level: Level,
    character: Character,
    tick: u32,
}

impl Peer {
    fn new() -> Result<Self, Error> {
        Ok(Self { level: Level::new()?, character: Character::new(CharacterConfig::default(), Vec3::ZERO)?, tick: 0 })
    }

    fn play(&mut self, input: &CharacterInput) -> Result<Mode, Error> {
        self.tick += 1;
        self.level.play(self.tick - 1, &mut self.character, input)
    }
}

/// Wanders to the tower, climbs it, and stands on top.
fn player(tick: u32) -> CharacterInput {
    let (sway, push) = (0.3 * (tick as f32 * 0.05).sin(), f32::from((60..400).contains(&tick)));
    CharacterInput::default().with_movement(Vec3::new(sway, 0.0, -0.8) * push).with_wall_movement([sway * push, push])
}

fn main() -> Result<(), Error> {
    let (mut client, mut server, mut up, mut down) = (Peer::new()?, Peer::new()?, Link::new(1), Link::new(2));
    let (mut unconfirmed, mut buffer) = (VecDeque::new(), [0; CharacterState::MAX_PACKED]);
    let (mut modes, mut corrections, mut state_bytes) = (Vec::new(), Vec::new(), 0);
    for now in 0..TICKS {
        let input = quantize(&player(now));
        modes.push(client.play(&input)?);
        unconfirmed.push_back(input);
        let mut bytes = Vec::new();
        for input in &unconfirmed {
            bytes.extend(input.pack(&mut buffer)?);
        }
        up.send(now, (client.tick - unconfirmed.len() as u32, bytes));

        for (first, bytes) in up.receive(now) {
            let (mut tick, mut rest) = (first, &bytes[..]);
            while !rest.is_empty() {
                // The server has authority over pushes and permissions, whatever a client sends.
                let impulse = if tick == IMPULSE { Vec3::new(3.0, 2.0, 0.0) } else { Vec3::ZERO };
                let input = CharacterInput::unpack(&mut rest)?.with_impulse(impulse);
                if tick == server.tick {
                    let input =
                        input.with_force(Vec3::ZERO).with_displacement(Vec3::ZERO).with_added_velocity(Vec3::ZERO);
                    server.play(&input.with_drive(Default::default()).with_permissions(Default::default()))?;
                }
                tick += 1;
            }
        }
        let packet = server.character.state().pack(&mut buffer)?;
        state_bytes += packet.len();
        down.send(now, (server.tick, packet.to_vec()));

        for (tick, bytes) in down.receive(now) {
            let Some(stale) = unconfirmed.len().checked_sub((client.tick - tick) as usize) else { continue };
            let predicted = client.character.state();
            unconfirmed.drain(..stale);
            client.character.set_state(CharacterState::unpack(&mut &bytes[..])?);
            client.tick = tick;
            unconfirmed.iter().try_for_each(|input| client.play(input).map(drop))?;
            corrections.extend((client.character.state() != predicted).then_some(tick));
        }
    }
    modes.dedup();
    println!("{modes:?}, in {} bytes a state. Corrected at ticks {corrections:?}.", state_bytes / TICKS as usize);
    assert!(modes.contains(&Mode::Climb) && modes.contains(&Mode::Mantle), "the tower is climbed");
    assert!(matches!(corrections[..], [tick] if tick > IMPULSE), "only the impulse needs a correction");
    Ok(())
}
